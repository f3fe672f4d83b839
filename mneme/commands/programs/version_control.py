"""git, and the command lines of GitHub and GitLab."""

from mneme.commands.programs.program import Program, names


def _refspec(operand: str, _position: int) -> tuple[list[str], list[str]]:
    """`+main` forces, `:old` deletes, and `HEAD:main` pushes to main."""
    implied = []
    if operand.startswith("+"):
        implied.append("--force")
    if operand.removeprefix("+").startswith(":") and not operand.endswith(":"):
        implied.append("--delete")
    destination = operand.removeprefix("+").rpartition(":")[2]
    return [destination.removeprefix("refs/heads/").removeprefix("refs/tags/")], implied


_MERGING = "-s|--strategy= -X|--strategy-option= -S|--gpg-sign? --cleanup= --abort --continue --skip --quit"
_PICKING = f"{_MERGING} -s|--signoff -n|--no-commit -e|--edit -m|--mainline="
_FETCHING = "-f|--force -p|--prune -t|--tags -o|--server-option= --depth= --upload-pack="
_COMPARING = "-C|--find-copies? -c|--combined"
_PATHS = "-p|--patch --pathspec-from-file= --unified= --inter-hunk-context="
GIT = Program(
    "-h|--help -q|--quiet -v|--verbose",
    {
        "add|stage": f"{_PATHS} -A|--all -u|--update -f|--force -i|--interactive -n|--dry-run -N|--intent-to-add "
        "--chmod=",
        "branch": "-d|--delete -D|--delete+--force -f|--force -m|--move -M|--move+--force -a|--all -r|--remotes "
        "-c|--copy -C|--copy+--force -u|--set-upstream-to= -l|--list --sort= --format= --points-at= --show-current",
        "checkout": f"{_PATHS} -f|--force -b= -B= -t|--track? -d|--detach -m|--merge --orphan= --conflict=",
        "cherry-pick": _PICKING,
        "clean": "-f|--force -d -x -X -n|--dry-run -i|--interactive -e|--exclude=",
        "clone": "-b|--branch= -o|--origin= -c|--config= -j|--jobs= --depth= --filter= --reference=",
        "commit": f"{_PATHS} -m|--message= -F|--file= -a|--all -n|--no-verify -s|--signoff -S|--gpg-sign? "
        "-u|--untracked-files? -C|--reuse-message= -c|--reedit-message= -t|--template= -e|--edit -o|--only "
        "-i|--include --amend --author= --date= --fixup= --squash= --trailer= --cleanup= --no-edit --allow-empty "
        "--dry-run --no-gpg-sign",
        "config": "-f|--file= -l|--list -e|--edit --type= --global --local --system --add --get --unset",
        "fetch": f"{_FETCHING} -j|--jobs=",
        "diff": _COMPARING,
        "grep": "-e= -f= -c|--count -C|--context=",
        "init|init-db": "-b|--initial-branch= --template= --separate-git-dir=",
        "log": f"{_COMPARING} -n|--max-count= -S= -G= -p|--patch --grep= --author= --since= --until=",
        "merge": f"{_MERGING} -m|--message= -F|--file= -n|--no-stat -e|--edit --into-name= --squash --no-ff "
        "--no-verify",
        "pull": f"{_MERGING} {_FETCHING} -r|--rebase?",
        "push": "-f|--force -u|--set-upstream -d|--delete -n|--dry-run -o|--push-option= --repo= "
        "--exec|--receive-pack= --recurse-submodules= --force-with-lease? --no-verify --tags --branches|--all "
        "--mirror --prune",
        "rebase": f"{_MERGING} -i|--interactive -x|--exec= -f|--force-rebase --onto= --no-verify",
        "remote": "-t= -m=",
        "remote remove|remote rm": "",
        "reset": f"{_PATHS} --hard --soft --mixed --merge --keep",
        "restore": f"{_PATHS} -S|--staged -W|--worktree -s|--source= --conflict=",
        "revert": _PICKING,
        "rm": "-f|--force -r -n|--dry-run --cached --pathspec-from-file=",
        "stash": f"{_PATHS} -m|--message= -u|--include-untracked -a|--all -k|--keep-index",
        "stash push|stash save": "",
        "submodule": "-f|--force",
        "switch": "-c|--create= -C|--force-create= -f|--discard-changes|--force -d|--detach -t|--track? -m|--merge "
        "--orphan= --conflict=",
        "tag": "-m|--message= -F|--file= -a|--annotate -d|--delete -f|--force -l|--list -s|--sign -u|--local-user= "
        "--sort= --format= --points-at= --cleanup=",
        "update-ref": "-d -m=",
        "worktree": "-f|--force -b= -B= -d|--detach --reason=",
        "show": _COMPARING,
        "blame|annotate": _COMPARING,
    },
    leading_options="-C= -c= --git-dir= --work-tree= --namespace= --config-env= --attr-source= -P|--no-pager",
    has_lists="add push rm restore",
    has_abbreviations=True,
    defaults={"stash": "stash push", "reflog": "reflog show", "submodule": "submodule status", "notes": "notes list"},
    operand_readers={"push": _refspec},
    folder_option="-C",
)

_WRITING = "-t|--title= -b|--body= -F|--body-file="
_OPENING = "-a|--assignee= -l|--label= -m|--milestone= -p|--project= -T|--template= -w|--web -e|--editor"
_GH = Program(
    "-h|--help -R|--repo= --title= --body= --body-file= --label= --jq= --json=",
    {
        "pr": f"{_WRITING} -B|--base= -H|--head= -l|--label=",
        "pr create|pr new": f"{_OPENING} -d|--draft -f|--fill -r|--reviewer=",
        "pr merge": "-d|--delete-branch -m|--merge -r|--rebase -s|--squash -t|--subject= -A|--author-email=",
        "pr close": "-d|--delete-branch -c|--comment=",
        "pr review": "-a|--approve -c|--comment -r|--request-changes",
        "pr checkout|pr co|co": "-b|--branch= -f|--force",
        "issue": f"{_WRITING} -l|--label=",
        "issue create|issue new": _OPENING,
        "release create|release new": "-d|--draft -p|--prerelease -n|--notes= -F|--notes-file= -t|--title= --target=",
        "repo create|repo new": "-d|--description= -s|--source= -c|--clone",
        "gist create|gist new": "-p|--public -d|--desc= -f|--filename=",
        "auth status": "-t|--show-token -h|--hostname=",
        "api": "-X|--method= -f|--raw-field= -F|--field= -H|--header= -q|--jq=",
        **names("list|ls", "pr"),
        **names("list|ls", "issue"),
        **names("list|ls delete|remove", "secret"),
        **names("list|ls delete|remove", "variable"),
    },
)
_GLAB = Program(
    "-h|--help -R|--repo=",
    {
        "mr": "-t|--title= -d|--description= -l|--label= -a|--assignee=",
        "mr create|mr new": "-f|--fill -b|--target-branch= -s|--source-branch= -y|--yes --wip|--draft",
        "mr merge|mr accept": "-d|--remove-source-branch -s|--squash -r|--rebase -m|--message= -y|--yes",
        "issue create|issue new": "-t|--title= -d|--description= -l|--label=",
    },
)

PROGRAMS = {"git": GIT, "gh": _GH, "glab": _GLAB}
