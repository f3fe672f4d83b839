"""A command is judged behind wrappers, shells, aliases and scripts, and as the repository completes it."""

import pytest

from mneme import Gate
from mneme.predict.shell import predict_command
from tests.support.projects import ADR_PATH, adr


def blocked(lines):
    gate = Gate.open()
    return [line for line in lines if gate.check_command(line).violations]


WRAPPED = """
zsh -c '@'
/bin/zsh -lic '@'
/opt/homebrew/bin/fish -c 'true; and @'
ksh -ec '@'
fish --command='@'
bash +e -c '@'
alias go='@'; go
not-in-the-table run -e a -- @
pnpm -r exec @
echo '@' | ssh app
busybox sh -c '@'
bash -euo pipefail -c '@'
bash -c "cd $(mktemp -d)/.. ; cd $PWD && echo $UNSET && @"
eval "A=$UNSET @"
mise x node@20 -- @
mise exec -c '@'
direnv exec . @
nix develop .#ci --command @
nix-shell -p a --run '@'
devbox run -- @
op run --env-file .env -- @
doppler run -p a -c dev --command '@'
aws-vault exec --duration 1h dev -- @
sops exec-env a.yaml '@'
./node_modules/.bin/dotenv -e .env -- @
pnpm dotenv -e .env -- @
python -m dotenv run @
npx -c '@'
yarn run cross-env A=1 @
flock -w 5 /tmp/lock @
flock /tmp/lock -c '@'
caffeinate -i nice -10 gtimeout -s KILL 5 @
sudo --preserve-env=A -u a -- @
su - a -c '@'
env -i -S '@'
setsid -f @
rtk @
watch -n 5 '@'
tmux new -d -s a '@'
concurrently -n a,b 'true' '@'
echo a | xargs -I{} --verbose env A={} @
find . -exec sh -c 'echo {} && @' ';'
docker exec -it -e A=1 web @
docker run --rm -v a:b --network host image sh -c 'cd /app && @'
docker compose -f a.yml run --rm web @
kubectl -n a exec -it pod -c b -- @
ssh -p 22 -o A=b app 'cd /srv/none && @'
ssh app bash -s <<< '@'
gcloud compute ssh app --zone a -- @
minikube ssh -- @
limactl shell default @
nsenter -t 1 -m @
tini -- @
git bisect run @
git submodule foreach '@'
git rebase -x '@' main
git -c alias.go='!@' go
node -e "require('child_process').execSync('@')"
python3 -c "from subprocess import run; f = lambda: 1; run('@', shell=True)"
"""
MENTIONED = """
mise use @
docker logs @
docker run image echo @
ssh app echo '@'
command -v @
sudo -l @
npx --help @
op item get @
cargo run -- @
echo run -- @
"""


def test_a_command_is_found_behind_what_starts_it(folder):
    folder.commit({ADR_PATH: adr("FORBID_COMMAND: terraform apply")})
    wrapped, mentioned = (
        [
            line.replace("@", "terraform apply").replace("nodeterraform apply", "node@")
            for line in lines.split("\n")[1:-1]
        ]
        for lines in (WRAPPED, MENTIONED)
    )
    assert blocked(wrapped + mentioned) == wrapped


def test_writes_and_installs_are_followed_here_and_not_elsewhere(project):
    here = ["zsh -c 'echo import requests > a.py'", "mise exec -- pip install requests", "rtk uv add requests"]
    elsewhere = ["ssh app 'echo import requests > a.py'", "docker run python pip install requests"]
    elsewhere.append("pnpm -r exec sh -c 'echo import requests > a.py'")
    project.commit({ADR_PATH: adr("FORBID_DEPENDENCY: requests")})
    assert blocked(here + elsewhere) == here


@pytest.fixture
def clone(folder):
    folder.commit({"a.txt": "", "src/b.txt": ""})
    folder.sh("git init -q --bare ../origin && git remote add origin ../origin && git push -qu origin main")
    folder.sh("git branch old && git push -q origin main:theirs")
    return folder


def test_a_push_is_completed_from_the_branch_at_that_point(clone):
    clone.commit({ADR_PATH: adr("FORBID_COMMAND: git push origin main")})
    to_main = [
        "git push",
        "git push origin",
        "git push -u origin HEAD",
        "git push --all",
        'git push origin "$(git branch --show-current)"',
        "b=$(git rev-parse --abbrev-ref HEAD); git -C src push origin $b",
        "git switch old && git checkout - && git push",
        "git checkout a.txt && git push",
        "git checkout -b work origin/main && git -c push.default=upstream push",
        "git config alias.p push && git p",
    ]
    elsewhere = [
        "git switch -c work && git push -u origin HEAD",
        "(make && git checkout -qb work); git push",
        "git checkout theirs && git push",
        "git fetch && git checkout not-fetched-yet && git push",
        "git branch -m work && git push",
        "git switch $BRANCH && git push",
        "gh pr checkout 7 && git push",
        "git worktree add trees/work && cd trees/work && git push",
        "git clone a vendor/a && cd vendor/a && git push",
        "git push --tags",
        "ssh app git push",
    ]
    assert blocked(to_main + elsewhere) == to_main


def test_other_commands_are_completed(clone):
    clone.commit({ADR_PATH: adr("FORBID_COMMAND: git checkout --", "FORBID_COMMAND: git pull origin main")})
    completed = [
        "git checkout a.txt",
        "git checkout .",
        "git checkout old src",
        "rm a.txt; git checkout a.txt",
        "git pull",
    ]
    assert blocked([*completed, "git checkout old", "git checkout -b src", "git pull origin old"]) == completed


def test_a_rule_may_hold_on_some_branches(clone):
    clone.commit(
        {ADR_PATH: adr("FORBID_COMMAND:\n    value: [git commit, npm publish]\n    on_branch: [main, release/*]")}
    )
    held = [
        "git commit",
        "cd src && npm publish",
        "git switch -c release/2 && git commit",
        "git commit; git switch old",
    ]
    assert blocked([*held, "git switch old && git commit", "git checkout --detach && git commit"]) == held


def test_git_aliases_are_expanded(clone):
    clone.commit({ADR_PATH: adr("FORBID_COMMAND: git push --force")})
    clone.sh("""
        git config alias.shove 'push --force'; git config alias.s shove; git config alias.p push
        git config alias.ship '!f() { git push "$@"; }; f'; git config alias.status 'push -f'
        git config alias.loop loop; git config alias.spin '!git spin'
    """)
    forced = ["git shove", "git S origin a", "git p -f", "git ship -f", "git -c alias.x='push -f' x"]
    forced.append("GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=alias.x GIT_CONFIG_VALUE_0=push git.exe x -f")
    assert blocked([*forced, "git p", "git ship", "git status", "git loop", "git spin"]) == forced


def test_a_git_command_is_listed_once_in_the_checkout_where_it_acts(clone):
    clone.sh("git config alias.shove 'push --force'")
    for line in ("git -C project shove", "GIT_DIR=project/.git git shove", "git --work-tree project shove"):
        (command,) = predict_command(line, str(clone.root.parent), "/").commands
        assert command.words[-2:] == ("push", "--force"), line
        assert command.cwd == str(clone.root)


def test_a_script_is_looked_into_unless_it_is_committed_as_it_stands(folder):
    forcing = "git push --force\n"
    folder.commit(
        {
            ADR_PATH: adr("FORBID_COMMAND: git push --force"),
            "release.sh": forcing,
            "dev": "true\n",
            "package.json": '{"scripts": {"release": "git push -f"}}',
        }
    )
    folder.write(
        {
            "release.sh": forcing.replace("\n", "\r\n"),
            "ship.sh": "#!/usr/bin/env bash\n" + forcing,
            "../outside.sh": forcing,
            "dev": f'case "$1" in ship) {forcing};; esac',
            "ship.py": "import subprocess\ndef main():\n  subprocess.run(['git', 'push', '-f'])\nmain()\n",
            "ship.js": "const cp = require('child_process')\ncp.spawnSync('git', ['push', '-f'])\n",
            "ship.rb": "puts 1\nsystem 'git push -f'\nputs 2\n",
            "tasks.js": "// execSync('git push -f')\nif (ships) {\n  execSync('git push -f')\n}\n",
            "again.sh": "sh again.sh\nsh release.sh\n",
            "long.sh": "for a in $(seq 5000); do :; :; :; done",
            "node_modules/.bin/tool": forcing,
            "package.json": '{"scripts": {"release": "git push -f", "ship": "git push -f"}}',
        }
    )
    seen = ["sh ship.sh", "./ship.sh", ". ship.sh", "zsh ../outside.sh", "./dev ship", "python ship.py", "pnpm ship"]
    seen += ["sh long.sh; git push -f", "node ship.js", "ruby ship.rb"]
    unseen = ["sh release.sh", "./dev test", "cat ship.sh", "sh again.sh", "node_modules/.bin/tool", "npm run release"]
    unseen.append("node tasks.js")
    assert blocked(seen + unseen) == seen


def test_only_the_command_that_is_not_predicted_writes_unknown_files(folder):
    folder.commit().write({"ship.sh": "git add -A && git commit -m x", "make.sh": "echo a > a.py"})
    line = "timeout 5 generate && sh ship.sh && sh make.sh && pytest"
    commands = predict_command(line, str(folder.root), "/").commands
    assert [command.words for command in commands if command.writes_unknown] == [("generate",), ("sh", "make.sh")]


def test_an_edit_whose_result_is_not_known_is_still_by_hand(folder):
    folder.commit({ADR_PATH: adr("FORBID_HAND_EDIT: lock.json"), "lock.json": "{}\n", "other.json": "{}\n"})
    by_hand = [
        "python3 -c \"import json\nd = json.load(open('lock.json'))\njson.dump(d, open('lock.json', 'w'))\"",
        "python3 -c \"import json, pathlib\nd = json.load(open('other.json'))\np = pathlib.Path('.') / 'lock.json'\n"
        'if d: p.write_text(json.dumps(d))"',
        "python3 -c \"import yaml\ndef bump(p):\n  d = yaml.load(open(p))\n  yaml.dump(d, open(p, mode='w'))\n"
        "for name in ['other.json', 'lock.json']: bump(name)\"",
        "python3 -c \"import json\nf = open('lock.json', 'r+')\njson.dump(json.load(f), f)\"",
        "node -e \"const p = 'lock.json'; fs.writeFileSync(p, JSON.stringify(a))\"",
        "ruby -e 'File.write(\"lock.json\", a)'",
        "php -r 'file_put_contents(\"lock.json\", $a);'",
        "jq '.a = 1' lock.json > new && mv new lock.json",
        "awk '{print}' lock.json > new; mv new lock.json",
        "yq -i '.a = 1' lock.json",
        "jq . lock.json | sponge lock.json",
        "ruby -i -pe 'sub(/1/, \"2\")' lock.json",
        "python3 -c \"import fileinput\nfor line in fileinput.input('lock.json', inplace=True): print(line)\"",
        "gawk -i inplace '{print}' lock.json",
        "printf '1d\\nw\\n' | ed -s lock.json",
    ]
    others = [
        "python3 -c \"import json\nd = json.load(open('lock.json'))\njson.dump(d, open('other.json', 'w'))\"",
        "node -e \"fs.writeFileSync('other.json', fs.readFileSync('lock.json'))\"",
        "jq .a lock.json > other.json",
        "jq .a lock.json && generate > lock.json",
        "yq .a lock.json",
        "generate | sponge lock.json",
    ]
    assert blocked(by_hand + others) == by_hand
