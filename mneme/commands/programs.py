"""The table of well-known programs: their aliases, their short options, and which options take a value.

Options are written as `-m|--message=`. The last spelling is the one that is compared. `=` marks an option that takes a
value, and `?` one whose value, if it has any, is attached. `-D|--delete+--force` stands for two options.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple


class Program(NamedTuple):
    options: str = ""  # Those that every subcommand has.
    subcommands: Mapping[str, str] = {}  # Each with its own options. `install|i|add` lists the usual name first.
    has_subcommands: bool = True
    has_lists: str = ""  # The subcommands whose operands come in any order. `*` if there are no subcommands.
    has_clusters: bool = True  # Whether `-ab` is `-a -b`. If not, it is `--ab`.
    has_abbreviations: bool = False  # Whether `--no-veri` is `--no-verify`.
    default_subcommand: str = ""
    script_shortcuts: str = ""  # The scripts that need no `run`. `*` is any name that is not a subcommand.
    synonyms: Mapping[str, str] = {}  # Words that stand for another option.
    checks_nothing: str = ""  # Options with which its success proves nothing, besides the common ones.
    # For a subcommand: what one of its operands comes to, as the operand proper and the options that it implies.
    operand_readers: Mapping[str, Callable[[str], tuple[str, list[str]]]] = {}


def _refspec(operand: str) -> tuple[str, list[str]]:
    """`+main` forces, `:old` deletes, and `HEAD:main` pushes to main."""
    implied = []
    if operand.startswith("+"):
        implied.append("--force")
    if operand.startswith(":") and operand != ":":
        implied.append("--delete")
    destination = operand.removeprefix("+").rpartition(":")[2]
    return destination.removeprefix("refs/heads/"), implied


def _plain(options: str, checks_nothing: str = "") -> Program:
    """A program that has no subcommands, and takes its operands in any order."""
    return Program(options, has_subcommands=False, has_lists="*", checks_nothing=checks_nothing)


def _names(names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), "")


_GIT_MERGING = "-s|--strategy= -X|--strategy-option= -S|--gpg-sign?"
_GIT = Program(
    "-C= -c= --git-dir= --work-tree= --namespace= -h|--help -q|--quiet -v|--verbose",
    {
        "add|stage": "-A|--all -u|--update -f|--force -p|--patch -i|--interactive -n|--dry-run -N|--intent-to-add",
        "branch": "-d|--delete -D|--delete+--force -f|--force -m|--move -M|--move+--force -a|--all -r|--remotes "
        "-c|--copy -C|--copy+--force -u|--set-upstream-to=",
        "checkout": "-f|--force -b= -B= -p|--patch -t|--track -d|--detach --orphan=",
        "cherry-pick": f"-n|--no-commit -e|--edit -m|--mainline= {_GIT_MERGING}",
        "clean": "-f|--force -d -x -X -n|--dry-run -i|--interactive -e|--exclude=",
        "clone": "-b|--branch= -o|--origin= --depth= -c|--config=",
        "commit": "-m|--message= -F|--file= -a|--all -n|--no-verify -s|--signoff -S|--gpg-sign? -u|--untracked-files? "
        "-C|--reuse-message= -c|--reedit-message= -t|--template= -e|--edit -p|--patch -o|--only -i|--include --amend "
        "--author= --date= --fixup= --squash= --trailer= --cleanup= --no-edit --allow-empty",
        "config": "-f|--file= -l|--list -e|--edit --global --local --system",
        "fetch": "-f|--force -p|--prune -t|--tags --depth=",
        "grep": "-e= -f=",
        "log": "-n|--max-count= -S= -G= -p|--patch --grep= --author= --since= --until=",
        "merge": f"-m|--message= -F|--file= -n|--no-stat -e|--edit --squash --no-ff {_GIT_MERGING}",
        "pull": f"-r|--rebase? -f|--force {_GIT_MERGING}",
        "push": "-f|--force -u|--set-upstream -d|--delete -n|--dry-run -o|--push-option= --repo= --receive-pack= "
        "--force-with-lease? --no-verify --tags --all",
        "rebase": f"-i|--interactive -x|--exec= -f|--force-rebase --onto= {_GIT_MERGING}",
        "reset": "--hard --soft --mixed -p|--patch",
        "restore": "-S|--staged -W|--worktree -s|--source= -p|--patch",
        "revert": f"-n|--no-commit -e|--edit -m|--mainline= {_GIT_MERGING}",
        "rm": "-f|--force -r -n|--dry-run --cached",
        "stash": "-m|--message= -u|--include-untracked -a|--all -k|--keep-index -p|--patch",
        "switch": "-c|--create= -C|--force-create= -f|--discard-changes|--force -d|--detach",
        "tag": "-m|--message= -F|--file= -a|--annotate -d|--delete -f|--force -l|--list -s|--sign -u|--local-user=",
        "worktree": "-f|--force -b= -B=",
    },
    has_lists="add push rm restore",
    has_abbreviations=True,
    operand_readers={"push": _refspec},
)

_SAVING = "-D|--save-dev -E|--save-exact -O|--save-optional -P|--save-prod"
_NPM = Program(
    "-h|--help -g|--global -f|--force -y|--yes -s|--silent -q|--quiet -w|--workspace= -C|--prefix= --registry= "
    "--loglevel= --cache= --userconfig= --tag= --omit= --include= --otp= --access= --dry-run",
    {
        "install|i|in|add": f"-S|--save {_SAVING}",
        "version": "-m|--message=",
        "exec|x": "--package= -c|--call=",
        **_names("uninstall|un|remove|rm|r|unlink update|up|upgrade ci|clean-install run|run-script test|t|tst"),
        **_names("ls|list link|ln init|create view|info|show config|c"),
    },
    has_lists="install uninstall update",
    script_shortcuts="test start stop restart",
    synonyms={"--location=global": "--global"},
)
_PNPM = Program(
    "-h|--help -g|--global -r|--recursive -w|--workspace-root -s|--silent -F|--filter= -C|--dir= --registry= "
    "--reporter= --loglevel=",
    {
        "install|i": "-P|--prod -D|--dev",
        "add": _SAVING,
        "update|up|upgrade": "-L|--latest -i|--interactive",
        **_names("remove|rm|uninstall|un run|run-script test|t|tst list|ls link|ln exec dlx create init publish pack"),
        **_names("audit outdated why store prune dedupe rebuild|rb fetch import patch deploy config|c env unlink help"),
    },
    has_lists="install add remove update",
    script_shortcuts="test *",
)
_YARN = Program(
    "-h|--help -s|--silent --cwd= --registry=",
    {
        "add": "-D|--dev -E|--exact -P|--peer -O|--optional -W|--ignore-workspace-root-check",
        **_names("install remove upgrade|up run exec dlx create init publish pack audit outdated why info list link"),
        **_names("unlink config cache global workspace workspaces set npm dedupe version help"),
    },
    has_lists="add remove upgrade",
    default_subcommand="install",
    script_shortcuts="*",
)
_BUN = Program(
    "-h|--help -g|--global -F|--filter= --cwd=",
    {
        "add|a": "-d|-D|--dev -E|--exact",
        "test": "-t|--test-name-pattern= -u|--update-snapshots",
        **_names("install|i remove|rm update run x build create|c init publish pm link unlink outdated upgrade audit"),
    },
    has_lists="install add remove update",
    script_shortcuts="*",
)

_PIP_INSTALL = (
    "-r|--requirement= -c|--constraint= -e|--editable= -t|--target= -i|--index-url= -f|--find-links= -U|--upgrade "
    "-I|--ignore-installed --extra-index-url= --user"
)
_PIP = Program(
    "-h|--help -q|--quiet -v|--verbose --python= --proxy= --timeout= --retries= --cache-dir= --log= --cert=",
    {"install": _PIP_INSTALL, "uninstall": "-y|--yes -r|--requirement="},
    has_lists="install uninstall",
)
_UV = Program(
    "-h|--help -q|--quiet -v|--verbose -n|--no-cache -p|--python= -U|--upgrade -P|--upgrade-package= --directory= "
    "--project= --cache-dir= --config-file= --color= --group= --extra= --package= --index= --with= --env-file=",
    {"pip": _PIP_INSTALL, "add": "-r|--requirements= --optional= --dev"},
    has_lists="add remove",
)
_POETRY = Program(
    "-h|--help -q|--quiet -v|--verbose -n|--no-interaction -C|--directory= -P|--project= -G|--group= -E|--extras=",
    {"add": "-D|--dev"},
    has_lists="add remove update",
)
_CARGO = Program(
    "-h|--help -q|--quiet -v|--verbose -p|--package= -F|--features= -j|--jobs= -r|--release --all|--workspace -Z= "
    "--manifest-path= --target= --target-dir= --profile= --config= --color= --bin= --example= --test= --exclude=",
    {
        "update": "--precise= -n|--dry-run",
        "publish": "-n|--dry-run",
        "install": "-f|--force --version= --git= --path=",
        **_names("build|b check|c test|t run|r doc|d remove|rm"),
    },
    has_lists="add remove install update",
    checks_nothing="--no-run",
)
_GO = Program(
    "-C= -h|--help --run= --count= --tags= --timeout= --bench= --ldflags= --mod= -o= -p= --coverprofile= --list=",
    has_lists="get test build vet",
    has_clusters=False,
    checks_nothing="-n --list",
)
_DOCKER = Program(
    "-H|--host= --context= --config= --log-level=",
    {
        "run": "-d|--detach -i|--interactive -t|--tty -e|--env= -v|--volume= -p|--publish= -w|--workdir= -u|--user= "
        "--net|--network= --name= --rm --privileged",
        "build": "-t|--tag= -f|--file= --build-arg= --target=",
        "compose": "-f|--file= -p|--project-name= -v|--volumes -d|--detach --profile= --env-file=",
        "rm": "-f|--force -v|--volumes",
        "rmi": "-f|--force",
        "system": "-f|--force -a|--all",
        "volume": "-f|--force -a|--all",
        "image": "-f|--force -a|--all",
    },
)
_MAVEN = Program(
    "-h|--help -f|--file= -s|--settings= --pl|--projects= -P|--activate-profiles= -T|--threads= -o|--offline "
    "-q|--quiet -B|--batch-mode --am|--also-make",
    has_subcommands=False,
    has_lists="*",
    has_clusters=False,
    checks_nothing="--DskipTests --Dmaven.test.skip",
)
_GRADLE = _plain("-h|--help -m|--dry-run -x|--exclude-task= -p|--project-dir= -q|--quiet -P= -D= --tests=")
_TERRAFORM = Program(
    "-h|--help --var= --var-file= --target= --out= --state= --auto-approve --destroy", has_clusters=False
)

PROGRAMS = {
    "git": _GIT,
    "gh": Program(
        "-h|--help -R|--repo= --title= --body= --body-file= --label= --jq= --json=",
        {
            "pr": "-t|--title= -b|--body= -F|--body-file= -B|--base= -H|--head= -l|--label=",
            "issue": "-t|--title= -b|--body= -F|--body-file= -l|--label=",
            "api": "-X|--method= -f|--raw-field= -F|--field= -H|--header= -q|--jq=",
        },
    ),
    "npm": _NPM,
    "pnpm": _PNPM,
    "yarn": _YARN,
    "bun": _BUN,
    "pip": _PIP,
    "uv": _UV,
    "poetry": _POETRY,
    "cargo": _CARGO,
    "go": _GO,
    "bundle": Program("-h|--help --gemfile=", _names("install|i exec|e"), default_subcommand="install"),
    "gem": Program("-h|--help", {"install|i": "-v|--version="}, has_lists="install"),
    "composer": Program("-h|--help -d|--working-dir=", _names("install|i update|u|upgrade require|r remove|rm")),
    "apt": Program("-h|--help -y|--assume-yes|--yes -q|--quiet -o|--option=", has_lists="install remove"),
    "apt-get": Program("-h|--help -y|--assume-yes|--yes -q|--quiet -o|--option=", has_lists="install remove"),
    "rails": Program("-h|--help -e|--environment=", _names("server|s console|c generate|g test|t destroy|d")),
    "mvn": _MAVEN,
    "mvnw": _MAVEN,
    "gradle": _GRADLE,
    "gradlew": _GRADLE,
    "docker": _DOCKER,
    "podman": _DOCKER,
    "kubectl": Program(
        "-h|--help -n|--namespace= -A|--all-namespaces -f|--filename= -l|--selector= -o|--output= -c|--container= "
        "--context= --cluster= --kubeconfig= --user= -s|--server=",
        {"logs": "-f|--follow"},
    ),
    "helm": Program("-h|--help -n|--namespace= -f|--values= --kube-context=", _names("uninstall|delete|del|un")),
    "terraform": _TERRAFORM,
    "tofu": _TERRAFORM,
    "make": _plain(
        "-h|--help -v|--version -C|--directory= -f|--makefile|--file= -j|--jobs? -n|--just-print|--recon|--dry-run "
        "-B|--always-make -k|--keep-going -s|--quiet|--silent -i|--ignore-errors -q|--question -t|--touch",
        checks_nothing="--ignore-errors --question --touch",
    ),
    "just": _plain("-h|--help -f|--justfile= -n|--dry-run -l|--list -s|--show=", checks_nothing="--list --show"),
    "pytest": _plain(
        "-h|--help -V|--version -k= -m= -p= -c= -o|--override-ini= -W= -r= -n|--numprocesses= -x|--exitfirst -s "
        "-q|--quiet -v|--verbose --co|--collect-only --lf|--last-failed --ignore= --deselect= --maxfail= --tb=",
        checks_nothing="--collect-only --fixtures --markers --setup-plan",
    ),
    "jest": _plain("-h|--help -u|--updateSnapshot -t|--testNamePattern= -c|--config=", "--listTests --showConfig"),
    "vitest": Program("-h|--help -u|--update -w|--watch -t|--testNamePattern= -c|--config="),
    "ruff": Program("-h|--help -e|--exit-zero --config= --select=", checks_nothing="--exit-zero --show-settings"),
    "rm": _plain("-r|-R|--recursive -f|--force -d|--dir -i -v|--verbose"),
    "chmod": _plain("-R|--recursive"),
    "chown": _plain("-R|--recursive"),
    "sed": _plain("-i|--in-place? -e|--expression= -f|--file= -r|-E|--regexp-extended -n|--silent|--quiet"),
    "grep": _plain("-R|-r|--recursive -e|--regexp= -f|--file= -i|--ignore-case -A= -B= -C= -m|--max-count="),
    "curl": _plain("-k|--insecure -X|--request= -d|--data= -H|--header= -o|--output= -u|--user= -L|--location"),
    "find": Program("--name= --iname= --path= --regex=", has_subcommands=False, has_lists="*", has_clusters=False),
}
_OTHER_NAMES = {"py.test": "pytest", "bundler": "bundle", "yarnpkg": "yarn", "gmake": "make", "gsed": "sed"}


@lru_cache(maxsize=4096)
def usual_name(name: str) -> str:
    """`pip` for `pip3.12`, and so on."""
    versioned = re.fullmatch(r"(python|pip)3(\.\d+)?", name)
    return versioned[1] if versioned else _OTHER_NAMES.get(name, name)
