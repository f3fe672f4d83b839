"""Package managers."""

from mneme.commands.programs.program import Program, names

_SAVING = "-D|--save-dev -E|--save-exact -O|--save-optional -P|--save-prod"
_NPM = Program(
    "-h|--help -g|--global -f|--force -y|--yes -s|--silent -q|--quiet -w|--workspace= -C|--prefix= --registry= "
    "--loglevel= --cache= --userconfig= --tag= --omit= --include= --otp= --access= --dry-run --if-present",
    {
        "install|i|in|ins|inst|insta|instal|isnt|isnta|isntal|isntall|add": f"-S|--save {_SAVING}",
        "version|verison": "-m|--message=",
        "exec|x": "--package= -c|--call=",
        **names("uninstall|un|remove|rm|r|unlink update|up|upgrade|udpate ci|clean-install|ic|install-clean"),
        **names("run|run-script|rum|urn test|t|tst install-test|it install-ci-test|cit|sit dedupe|ddp rebuild|rb"),
        **names("ls|list link|ln init|create|innit view|info|show|v config|c search|find|s|se explain|why"),
        **names("adduser|add-user owner|author dist-tag|dist-tags publish|pub"),
        **names("clean|clear|rm", "cache"),
        **names("delete|rm|del", "config"),
    },
    has_lists="install uninstall update",
    script_shortcuts="test start stop restart",
    synonyms={"--location=global": "--global", "-ws": "--workspaces"},
    folder_option="--prefix",
    checks_part="--workspace",
)
_PNPM = Program(
    "-h|--help -g|--global -r|--recursive -w|--workspace-root -s|--silent -F|--filter= -C|--prefix|--dir= --registry= "
    "--reporter= --loglevel=",
    {
        "install|i": "-P|--prod -D|--dev",
        "add": _SAVING,
        "update|up|upgrade": "-L|--latest -i|--interactive",
        **names("remove|rm|uninstall|un run|run-script test|t|tst list|ls link|ln exec dlx create init publish pack"),
        **names("audit outdated why store prune dedupe rebuild|rb fetch import patch deploy config|c env unlink help"),
    },
    has_lists="install add remove update",
    script_shortcuts="test *",
    folder_option="--dir",
)
_YARN = Program(
    "-h|--help -s|--silent --cwd= --registry=",
    {
        "add": "-D|--dev -E|--exact -P|--peer -O|--optional -W|--ignore-workspace-root-check",
        "publish|npm publish": "",
        **names("install remove upgrade|up run exec dlx create init pack audit outdated why info list link"),
        **names("unlink config cache global workspace workspaces set npm dedupe version help"),
    },
    has_lists="add remove upgrade",
    defaults={"": "install"},
    script_shortcuts="*",
    folder_option="--cwd",
)
_BUN = Program(
    "-h|--help -g|--global -F|--filter= --cwd=",
    {
        "add|a": "-d|-D|--dev -E|--exact",
        "test": "-t|--test-name-pattern= -u|--update-snapshots",
        **names("install|i remove|rm update run x build create|c init publish pm link unlink outdated upgrade audit"),
    },
    has_lists="install add remove update",
    script_shortcuts="*",
    folder_option="--cwd",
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
    {
        "pip": _PIP_INSTALL,
        "add": "-r|--requirements= --optional= --dev",
        **names("venv|virtualenv|v"),
        **names("install uninstall list|ls", "pip"),
        **names("upgrade|update list|ls", "tool"),
    },
    has_lists="add remove pip",
    folder_option="--directory",
    project_option="--project",
)
_POETRY = Program(
    "-h|--help -q|--quiet -v|--verbose -n|--no-interaction -C|--directory= -P|--project= -G|--group= -E|--extras=",
    {"add": "-D|--dev"},
    has_lists="add remove update",
    folder_option="--directory",
    project_option="--project",
)
_CONDA = Program(
    "-h|--help -y|--yes -q|--quiet -n|--name= -p|--prefix= -c|--channel=",
    names("install remove|uninstall update|upgrade"),
    has_lists="install remove update",
)
_CARGO = Program(
    "-h|--help -q|--quiet -v|--verbose -p|--package= -F|--features= -j|--jobs= -r|--release --all|--workspace -Z= "
    "--manifest-path= --target= --target-dir= --profile= --config= --color= --bin= --example= --test= --exclude=",
    {
        "update": "--precise= -n|--dry-run",
        "publish": "-n|--dry-run",
        "install": "-f|--force --version= --git= --path=",
        "nextest run|nextest r": "-E|--filterset= -P|--profile=",
        **names("build|b check|c test|t run|r doc|d remove|rm"),
    },
    leading_options="-C=",
    has_lists="add remove install update",
    folder_option="-C",
    project_option="--manifest-path",
    checks_nothing="--no-run --list",
    checks_part="--package --lib --bin --bins --test --doc --example --examples --ignored --filterset --partition",
)
_GO = Program(
    "-C= -h|--help --run= --skip= --count= --tags= --timeout= --bench= --ldflags= --mod= -o= -p= --coverprofile= "
    "--covermode= --coverpkg= --shuffle= --parallel= --list=",
    has_lists="get test build vet",
    has_clusters=False,
    folder_option="-C",
    checks_nothing="-n -c --list",
    checks_part="--run --short",
)
_COMPOSER = Program(
    "-h|--help -d|--working-dir=",
    names("install|i update|u|upgrade require|r remove|rm|uninstall run|run-script dump-autoload|dumpautoload")
    | names("exec init show|info outdated validate audit config global create-project self-update|selfupdate"),
    has_lists="require remove update",
    script_shortcuts="*",
    folder_option="--working-dir",
)
_APT = Program("-h|--help -y|--assume-yes|--yes -q|--quiet -o|--option=", has_lists="install remove purge")

PROGRAMS = {
    "npm": _NPM,
    "pnpm": _PNPM,
    "yarn": _YARN,
    "bun": _BUN,
    "pip": _PIP,
    "uv": _UV,
    "poetry": _POETRY,
    "conda": _CONDA,
    "mamba": _CONDA,
    "micromamba": _CONDA,
    "cargo": _CARGO,
    "go": _GO,
    "bundle": Program("-h|--help --gemfile=", names("install|i exec|e|ex|exe"), defaults={"": "install"}),
    "gem": Program("-h|--help", {"install|i": "-v|--version="}, has_lists="install"),
    "composer": _COMPOSER,
    "apt": _APT,
    "apt-get": _APT,
    "brew": Program(
        "-h|--help -f|--force", names("install uninstall|remove|rm list|ls update|up"), has_lists="install"
    ),
}
