"""Build tools, test runners and linters."""

from mneme.commands.programs.program import Program, names, plain

_MAVEN = Program(
    "-h|--help -f|--file= -s|--settings= --pl|--projects= -P|--activate-profiles= -T|--threads= -o|--offline "
    "-q|--quiet -B|--batch-mode --am|--also-make --rf|--resume-from= --fn|--fail-never",
    has_subcommands=False,
    has_lists="*",
    has_clusters=False,
    project_option="--file",
    checks_nothing="--DskipTests --Dmaven.test.skip --Dmaven.test.failure.ignore --fail-never",
    checks_part="--projects --resume-from --Dtest --Dit.test --Dgroups --DexcludedGroups --DskipITs",
)
_GRADLE = plain(
    "-h|--help -m|--dry-run -x|--exclude-task= -p|--project-dir= -q|--quiet -P= -D= --tests= --console=",
    checks_part="--exclude-task",
    folder_option="--project-dir",
)
_MAKE = plain(
    "-h|--help -v|--version -C|--directory= -f|--makefile|--file= -j|--jobs? -n|--just-print|--recon|--dry-run "
    "-B|--always-make -k|--keep-going -s|--quiet|--silent -i|--ignore-errors -q|--question -t|--touch",
    checks_nothing="--ignore-errors --question --touch",
    folder_option="--directory",
)
_RAILS = Program(
    "-h|--help -e|--environment=",
    {
        "test|t": "-n|--name= -s|--seed=",
        **names("server|s console|c generate|g destroy|d dbconsole|db runner|r new plugin"),
    },
    has_lists="run",
    script_shortcuts="*",  # Any other word begins a list of tasks.
    checks_part="--name",
)
_PYTEST = plain(
    "-h|--help -V|--version -k= -m= -p= -c= -o|--override-ini= -W= -r= -n|--numprocesses= -x|--exitfirst -s "
    "-q|--quiet -v|--verbose --co|--collect-only --lf|--last-failed --sw|--stepwise --ignore= --ignore-glob= "
    "--deselect= --maxfail= --tb= --cov= --dist= --durations= --capture= --basetemp= --import-mode= --ds=",
    checks_nothing="--collect-only --fixtures --markers --setup-plan --setup-only",
    checks_part="-k -m --last-failed --stepwise --ignore-glob --testmon --picked",
)
_JEST = plain(
    "-h|--help -u|--updateSnapshot -t|--testNamePattern= -c|--config= -o|--onlyChanged -f|--onlyFailures "
    "-i|--runInBand -w|--maxWorkers=",
    checks_nothing="--listTests --showConfig --clearCache",
    checks_part="--selectProjects --ignoreProjects --lastCommit",
)
_VITEST = Program(
    "-h|--help -u|--update -w|--watch -t|--testNamePattern= -c|--config= -r|--root= --project= --dir=",
    names("run watch|dev"),
    folder_option="--root",
    checks_part="--project --dir",
)
_RUFF = Program(
    "-h|--help -e|--exit-zero --config= --select= --ignore= --extend-select= --exclude= --output-format=",
    names("check format"),
    has_lists="check format",
    checks_nothing="--exit-zero --show-settings --show-files --fix-only",
)

PROGRAMS = {
    "make": _MAKE,
    "just": plain(
        "-h|--help -f|--justfile= -d|--working-directory= -n|--dry-run -l|--list -s|--show=",
        checks_nothing="--list --show",
        folder_option="--working-directory",
    ),
    "task": plain("-h|--help -d|--dir= -t|--taskfile= -n|--dry -l|--list", "--dry --list", folder_option="--dir"),
    "ninja": plain("-h|--help -C= -f= -j= -k= -n", checks_nothing="-n", folder_option="-C"),
    "rake": plain("-h|--help -C|--directory= -f|--rakefile= -n|--dry-run -T|--tasks", "--tasks", "", "--directory"),
    "turbo": Program(
        "-h|--help -F|--filter= --cwd=",
        names("run watch prune gen|generate login link ls"),
        has_lists="run",
        script_shortcuts="*",
        folder_option="--cwd",
    ),
    "rails": _RAILS,
    "mvn": _MAVEN,
    "mvnw": _MAVEN,
    "gradle": _GRADLE,
    "gradlew": _GRADLE,
    "dotnet": Program(
        "-h|--help -c|--configuration= -f|--framework= -v|--verbosity= -l|--logger= -t|--list-tests --filter=",
        {"add package|package add": "-v|--version=", "remove package|package remove": ""},
        checks_nothing="--list-tests",
    ),
    "pytest": _PYTEST,
    "unittest": Program("-h|--help -k= -s= -p= -t=", names("discover"), checks_part="-k -p -s"),
    "tox": Program("-h|--help -e= -f= -m= -c= -l|--listenvs", names("run|r run-parallel|p"), checks_part="-e -f -m"),
    "nox": plain("-h|--help -s|-e|--sessions|--session= -k= -t|--tags= -l|--list", "--list", "--session -k --tags"),
    "pre-commit": Program("-h|--help -a|--all-files -c|--config= --hook-stage=", checks_part="--files --from-ref"),
    "mypy": plain("-h|--help -V|--version -p|--package= -m|--module= -c|--command=", "--command", "--package --module"),
    "ruff": _RUFF,
    "jest": _JEST,
    "vitest": _VITEST,
    "mocha": plain("-h|--help -g|--grep= -f|--fgrep= -R|--reporter= -r|--require= -t|--timeout=", "", "--fgrep"),
    "playwright": Program("-h|--help -g|--grep= -c|--config= -j|--workers= --project=", checks_part="--project"),
    "eslint": plain("-h|--help -c|--config= -f|--format= --ext= --max-warnings=", "--print-config"),
    "rspec": plain(
        "-h|--help -e|--example= -E|--example-matches= -t|--tag= -P|--pattern= -n|--next-failure -f|--format= "
        "-r|--require= -I= --order=",
        checks_part="--example --example-matches --tag --pattern --next-failure",
    ),
    "phpunit": plain("-h|--help -c|--configuration= -d=", "--list-tests --list-groups --list-suites"),
}
