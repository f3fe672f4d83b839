"""The programs that start the command that follows them, by the words that make them do so.

Options are written as in the table of programs, whose own are known here too. Only those that take a value matter.
"""

from enum import Enum
from typing import NamedTuple


class Sort(Enum):
    PLAIN = "runs the command and does nothing else"
    ENVIRONMENT = "runs it once it has set something up, and may add to its output"
    GUESS = "may run it, or a script of that name, and perhaps in other folders"
    DETACHED = "runs it later, or many times, and has an exit status of its own"
    REMOTE = "runs it among other files: in a container, or on another machine"


PLAIN, ENVIRONMENT, GUESS, DETACHED, REMOTE = Sort


class Wrapper(NamedTuple):
    options: str = ""
    operands: int = 0  # How many of its own come before the command.
    sort: Sort = ENVIRONMENT
    markers: str = ""  # The command follows one of these words, where there is one.
    needs_marker: bool = False
    line_options: str = ""  # The value of each is a line for a shell.
    joins_words: bool = False  # It hands the command's words to a shell, as one line.
    takes_lines: bool = False  # Each operand is a line of its own.
    runs_nothing: str = ""  # Options with which it starts no command, besides `--help` and `--version`.


def _marked(options: str = "", markers: str = "--", sort: Sort = ENVIRONMENT, line_options: str = "") -> Wrapper:
    return Wrapper(options, sort=sort, markers=markers, needs_marker=True, line_options=line_options)


_PROCESSES = {
    "env": Wrapper("-u|--unset= -C|--chdir= -P= -a|--argv0= -S|--split-string=", 0, PLAIN),
    "timeout": Wrapper("-k|--kill-after= -s|--signal=", 1, PLAIN),
    "sudo": Wrapper(
        "-u|--user= -g|--group= -p|--prompt= -C|--close-from= -D|--chdir= -h|--host= -R= -r= -t= -T= -U= -i|--login "
        "-l|--list -e|--edit -v|--validate",
        sort=PLAIN,
        runs_nothing="--list --edit --validate",
    ),
    "nice": Wrapper("-n|--adjustment=", 0, PLAIN),
    "stdbuf": Wrapper("-i|--input= -o|--output= -e|--error=", 0, PLAIN),
    "nohup": Wrapper(sort=PLAIN),
    "time": Wrapper("-f|--format= -o|--output=", 0, PLAIN),
    "command": Wrapper(sort=PLAIN, runs_nothing="-v -V"),
    "builtin": Wrapper(sort=PLAIN),
    "exec": Wrapper("-a=", 0, PLAIN),
    "noglob": Wrapper(),
    "nocorrect": Wrapper(),
    "and": Wrapper(sort=DETACHED),  # These two join commands in fish.
    "or": Wrapper(sort=DETACHED),
    "busybox": Wrapper(),
    "doas": Wrapper("-u= -C= -a="),
    "pkexec": Wrapper("--user="),
    "run0": Wrapper("-u|--user= -g|--group= -D|--chdir= --setenv="),
    "gosu": Wrapper(operands=1),
    "su-exec": Wrapper(operands=1),
    "su": _marked("-c|--command= -s|--shell=", "", line_options="--command"),
    "runuser": Wrapper("-u|--user= -g|--group= -c|--command=", markers="--", line_options="--command"),
    "sg": Wrapper("-c=", 1, line_options="-c", joins_words=True),
    "setsid": Wrapper("-f|--fork"),
    "flock": Wrapper("-w|--wait|--timeout= -E|--conflict-exit-code= -c|--command=", 1, line_options="--command"),
    "caffeinate": Wrapper("-t= -w="),
    "systemd-inhibit": Wrapper("--what= --who= --why= --mode="),
    "systemd-run": Wrapper("-p|--property= -u|--unit= -E|--setenv= --uid= --gid= --slice=", 0, DETACHED),
    "ionice": Wrapper("-c|--class= -n|--classdata= -p|--pid=", runs_nothing="--pid"),
    "chrt": Wrapper("-p|--pid", 1, runs_nothing="--pid"),
    "taskset": Wrapper("-p|--pid", 1, runs_nothing="--pid"),
    "numactl": Wrapper("-N= -m= -C= -i="),
    "prlimit": Wrapper("-p|--pid="),
    "cpulimit": Wrapper("-l|--limit=", markers="--"),
    "arch": Wrapper("-arch="),
    "unshare": Wrapper(),
    "firejail": Wrapper(),
    "tini": Wrapper("-p= -e="),
    "dumb-init": Wrapper("-r|--rewrite="),
    "eatmydata": Wrapper(),
    "setarch": Wrapper(operands=1),
    "setpriv": Wrapper("--reuid= --regid= --groups= --inh-caps="),
    "flatpak-spawn": Wrapper(),
    "dagger run": Wrapper("--progress="),
    "fakeroot": Wrapper("-s= -i="),
    "faketime": Wrapper(operands=1),
    "sandbox-exec": Wrapper("-f= -p= -n= -D="),
    "strace": Wrapper("-e= -o= -p= -s= -P= -u= -E="),
    "ltrace": Wrapper("-e= -o= -p= -s= -u="),
    "valgrind": Wrapper(),
    "perf stat|perf record": Wrapper("-e= -o= -r= -F= -p=", markers="--"),
    "unbuffer": Wrapper(),
    "chronic": Wrapper(),
    "rlwrap": Wrapper(),
    "winpty": Wrapper(),
    "script": Wrapper("-c|--command= -t= -T= -O= -I=", 1, DETACHED, line_options="--command"),
    "xvfb-run": Wrapper("-s|--server-args= -n|--server-num= -e|--error-file= -f|--auth-file= -w|--wait="),
    "dbus-run-session": Wrapper(),
    "ssh-agent": Wrapper("-t= -a="),
    "sshpass": Wrapper("-p= -f= -d= -P="),
    "proxychains|proxychains4": Wrapper("-f="),
    "torsocks": Wrapper(),
    "retry": Wrapper("-t|--times= -d|--delay=", markers="--"),
    "xcrun": Wrapper("--sdk= --toolchain= -f|--find", runs_nothing="--find"),
    "rtk|rtk proxy|rtk err|rtk test|rtk summary": Wrapper(),
}

_REPEATERS = {
    "xargs": Wrapper(
        "-I= -n|--max-args= -P|--max-procs= -d|--delimiter= -L= -a|--arg-file= -s|--max-chars= -E= -J= -i? -l? -e?",
        sort=DETACHED,
    ),
    "parallel": Wrapper("-j|-P|--jobs= -n= -N= -I= -a= -S= --halt= --colsep=", 0, DETACHED, joins_words=True),
    "watch": Wrapper("-n|--interval= -d?", 0, DETACHED, joins_words=True),
    "entr": Wrapper(sort=DETACHED, joins_words=True),
    "watchexec": Wrapper("-e|--exts= -w|--watch= -i|--ignore= -f|--filter=", 0, DETACHED, "--", joins_words=True),
    "nodemon": _marked("-x|--exec=", "", DETACHED, "--exec"),
    "hyperfine": Wrapper("-w|--warmup= -r|--runs= -p|--prepare= -n= -m= -M=", 0, DETACHED, takes_lines=True),
    "concurrently": Wrapper("-n|--names= -c|--prefix-colors= -p|--prefix= -s= -m=", 0, DETACHED, takes_lines=True),
    "tmux new-session|tmux new|tmux new-window|tmux neww|tmux split-window": Wrapper(
        "-s= -n= -c= -t= -e= -x= -y= -L= -S=", 0, DETACHED, joins_words=True
    ),
    "tmux send-keys|tmux send": Wrapper("-t= -L= -S=", 0, DETACHED, takes_lines=True),
    "screen": Wrapper("-S= -c= -t= -p= -X", 0, DETACHED, runs_nothing="-X"),
    "git bisect run": Wrapper(sort=DETACHED),
    "lerna exec": Wrapper("--scope= --ignore= --concurrency=", 0, DETACHED, "--", joins_words=True),
}

_UV = (
    "--from= -w|--with= --with-requirements= --with-editable= --only-group= --no-group= --no-extra= -p|--python= "
    "--index= --default-index= -i|--index-url= --extra-index-url= -f|--find-links= --exclude-newer= --resolution= "
    "--prerelease= --directory= --project= --env-file= -c|--constraints= -m|--module"
)
_PACKAGE_RUNNERS = {
    "npx|npm exec|npm x": Wrapper(
        "-p|--package= -c|--call= -w|--workspace= --registry= --cache= --prefix=", line_options="--call"
    ),
    "pnpm exec": Wrapper("--resume-from="),
    "pnpm dlx|pnpx": Wrapper("--package= --allow-build="),
    "yarn exec": Wrapper(),
    "yarn dlx": Wrapper("-p|--package="),
    "bunx|bun x": Wrapper("-p|--package="),
    "corepack": Wrapper(),
    "cross-env": Wrapper(),
    "cross-env-shell": Wrapper(joins_words=True),
    "nyc|c8": Wrapper("-r|--reporter= -x|--exclude= -n|--include="),
    "uv run": Wrapper(_UV),
    "uvx|uv tool run": Wrapper(_UV),
    "pipx run": Wrapper("--spec= --python= --pip-args= -i|--index-url="),
    "poetry run": Wrapper(),
    "pdm run": Wrapper("-p|--project= --venv="),
    "pipenv run": Wrapper(),
    "hatch run": Wrapper("-e|--env="),
    "rye run": Wrapper("--pyproject="),
    "pixi run": Wrapper("-e|--environment= --manifest-path="),
    "pixi exec": Wrapper("-s|--spec= -c|--channel= -w|--with="),
    "conda run|mamba run|micromamba run": Wrapper("--cwd= -r|--root-prefix= -e|--env="),
    "coverage run": Wrapper("--source= --rcfile= --include= --omit= --data-file= --context= -m|--module"),
    "bundle exec": Wrapper(),
    "spring": Wrapper(),
    "composer exec": Wrapper(),
    "go tool": Wrapper(),
    "dotnet tool run": Wrapper(),
    "stack exec|cabal exec|opam exec": Wrapper("--package= --switch=", markers="--"),
}

_TOOL_MANAGERS = {
    "mise exec|mise x|rtx exec|rtx x": _marked("-c|--command= -C|--cd= -E|--env= -j|--jobs=", line_options="--command"),
    "asdf exec": Wrapper(),
    "direnv exec": Wrapper(operands=1),
    "nix develop|nix shell": _marked("--extra-experimental-features= --experimental-features=", markers="-c --command"),
    "nix-shell": _marked("--run= --command=", "", line_options="--run --command"),
    "guix shell": _marked(),
    "devbox run": Wrapper("-c|--config= -e|--env= --env-file= --environment="),
    "devenv shell": Wrapper(),
    "flox activate": _marked("-c|--command= -d|--dir=", line_options="--command"),
    "pkgx": Wrapper(markers="--"),
    "proto exec": _marked(),
    "aqua exec": Wrapper(),
    "volta run": Wrapper("--node= --npm= --yarn= --pnpm= --env="),
    "fnm exec": Wrapper("--using="),
    "nvm exec": Wrapper(operands=1),
    "pyenv exec|rbenv exec|nodenv exec|goenv exec|jenv exec|phpenv exec": Wrapper(),
    "rvm": _marked(markers="do"),
    "chruby-exec": _marked(),
    "rustup run": Wrapper(operands=1),
    "fvm|fvm exec": Wrapper(),
}

_SECRET_LOADERS = {
    "dotenv|dotenv run": Wrapper("-e= -f|--file= -v= -c= -t= -p=", markers="--"),
    "dotenvx run": Wrapper("-f|--env-file= -e|--env= --convention=", markers="--"),
    "env-cmd": Wrapper("-f|--file= -e|--environments= -r|--rc-file=", markers="--"),
    "envdir|envchain": Wrapper(operands=1),
    "foreman run|honcho run|heroku local:run": Wrapper("-e|--env= -f|--procfile="),
    "op run|op plugin run": Wrapper("--env-file= --account=", markers="--"),
    "doppler run": Wrapper("-p|--project= -c|--config= -t|--token= --command=", markers="--", line_options="--command"),
    "infisical run": Wrapper("--env= --path= --projectId= -c|--command=", markers="--", line_options="--command"),
    "bws run": Wrapper("--project-id= --shell=", markers="--", joins_words=True),
    "aws-vault exec": Wrapper("-d|--duration= --region= -t|--mfa-token= --backend= --prompt=", 1, markers="--"),
    "aws-okta exec|aws-sso exec|saml2aws exec|chamber exec|berglas exec|vercel env run": _marked(),
    "sops exec-env": Wrapper("--user=", 1, joins_words=True),
    "summon": Wrapper("-p|--provider= -f= -e|--environment= -D="),
    "teller run": Wrapper(markers="--"),
    "esc run|pulumi env run": Wrapper(operands=1, markers="--"),
    "railway run": Wrapper("-s|--service= -e|--environment="),
    "netlify dev:exec": Wrapper("--context="),
}

_IN_CONTAINER = (
    "-e|--env= --env-file= -u|--user= -w|--workdir= -v|--volume= -p|--publish= -l|--label= --name= --entrypoint= "
    "--index= --pull= --cap-add= --cap-drop= --detach-keys= -d|--detach"
)
_NEW_CONTAINER = (
    f"{_IN_CONTAINER} -a|--attach= -h|--hostname= -m|--memory= -c|--cpu-shares= --net|--network= --mount= --platform= "
    "--add-host= --cpus= --device= --dns= --expose= --gpus= --group-add= --ipc= --link= --log-driver= --log-opt= "
    "--pid= --restart= --runtime= --security-opt= --shm-size= --stop-timeout= --sysctl= --tmpfs= --ulimit= "
    "--userns= --volumes-from= --network-alias= --cidfile= --health-cmd= --memory-swap= --pids-limit="
)
_COMPOSE = Wrapper(
    f"-f|--file= --project-name= --profile= --project-directory= --progress= --ansi= {_IN_CONTAINER}", 1, REMOTE
)


def _of_each_engine(*subcommands: str) -> str:
    return "|".join(f"{engine} {name}" for name in subcommands for engine in ("docker", "podman", "nerdctl"))


_REMOTES = {
    _of_each_engine("exec", "container exec"): Wrapper(_IN_CONTAINER, 1, REMOTE),
    _of_each_engine("run", "container run"): Wrapper(_NEW_CONTAINER, 1, REMOTE),
    _of_each_engine("compose exec") + "|docker-compose exec|podman-compose exec": _COMPOSE,
    _of_each_engine("compose run") + "|docker-compose run|podman-compose run": _COMPOSE,
    "kubectl exec|oc exec": Wrapper(operands=1, sort=REMOTE, markers="--"),
    "kubectl run|kubectl debug|oc run|oc debug": _marked(sort=REMOTE),
    "oc rsh": Wrapper(operands=1, sort=REMOTE),
    "devcontainer exec": Wrapper("--workspace-folder= --config= --container-id= --remote-env=", 0, REMOTE),
    "distrobox enter|multipass exec|lxc exec|incus exec": _marked(sort=REMOTE),
    "toolbox run": Wrapper("-c|--container=", 0, REMOTE),
    "apptainer exec|singularity exec": Wrapper("-B|--bind= --env= --pwd=", 1, REMOTE),
    "chroot": Wrapper(operands=1, sort=REMOTE),
    "wsl": Wrapper("-d|--distribution= -u|--user= --cd=", 0, REMOTE),
    "ddev exec": Wrapper("-s|--service= -d|--dir=", 0, REMOTE, joins_words=True),
    "ddev|lando|sail": Wrapper(sort=REMOTE),
    "ssh": Wrapper(
        "-B= -b= -c= -D= -E= -e= -F= -I= -i= -J= -L= -l= -m= -O= -o= -P= -p= -Q= -R= -S= -W= -w=",
        1,
        REMOTE,
        joins_words=True,
    ),
    "vagrant ssh|lando ssh": _marked("-c|--command=", "", REMOTE, "--command"),
    "fly ssh console|flyctl ssh console": _marked("-C|--command=", "", REMOTE, "--command"),
    "gcloud compute ssh": _marked("--command=", "--", REMOTE, "--command")._replace(joins_words=True),
    "aws ecs execute-command": _marked("--command=", "", REMOTE, "--command"),
    "minikube ssh|colima ssh|podman machine ssh": Wrapper("-n|--node= -p|--profile=", 0, REMOTE, joins_words=True),
    "limactl shell": Wrapper("--workdir= --shell=", 1, REMOTE),
    "nsenter": Wrapper("-t|--target= -S|--setuid= -G|--setgid=", 0, REMOTE),
    "heroku run": Wrapper("-a|--app= -r|--remote= -s|--size= -e|--env=", 0, REMOTE, joins_words=True),
    "kamal app exec": Wrapper("-d|--destination= -r|--roles= -h|--hosts=", 0, REMOTE, joins_words=True),
    "git submodule foreach": Wrapper(sort=REMOTE, joins_words=True),
}

# The first of a wrapper's spellings is its name.
WRAPPERS = _PROCESSES | _REPEATERS | _PACKAGE_RUNNERS | _TOOL_MANAGERS | _SECRET_LOADERS | _REMOTES
# The package managers that run an installed program by its name alone, and the wrapper that this is short for.
SHORTCUTS = {"pnpm": "pnpm exec", "yarn": "yarn exec", "bun": "bunx"}
