"""Containers, clusters and infrastructure, and a few Unix tools."""

from mneme.commands.programs.program import Program, names, plain

_RUNNING = (
    "-d|--detach -i|--interactive -t|--tty -e|--env= -v|--volume= -p|--publish= -w|--workdir= -u|--user= "
    "--net|--network= --name= --rm --privileged"
)
_ON_CONTAINERS = "attach commit cp diff export kill logs pause port rename restart start stats stop top unpause wait"
_ON_IMAGES = "history import load pull push save tag"
_PRUNING = "-f|--force -a|--all --filter="
_DOCKER = Program(
    "--host= --context= --config= --log-level=",
    {
        **{f"container {name}|{name}": "" for name in _ON_CONTAINERS.split()},
        **{f"image {name}|{name}": "" for name in _ON_IMAGES.split()},
        "container": _PRUNING,
        "container run|run": _RUNNING,
        "container create|create": _RUNNING,
        "container exec|exec": _RUNNING,
        "container rm|container remove|rm": "-v|--volumes",
        "container ls|container list|container ps|ps": "-f|--filter=",
        "image": _PRUNING,
        "image build|build|builder build|buildx build|buildx b": "-t|--tag= -f|--file= --build-arg= --target=",
        "image rm|image remove|rmi": "",
        "image ls|image list|images": "-f|--filter=",
        "compose": "-f|--file= -p|--project-name= -v|--volumes -d|--detach --profile= --env-file= --project-directory=",
        "compose rm": "-f|--force",
        "compose logs": "-f|--follow",
        "system": _PRUNING,
        "volume": _PRUNING,
        "network": _PRUNING,
        **names("rm|remove ls|list", "volume"),
        **names("rm|remove ls|list", "network"),
        **names("rm|remove ls|list", "service"),
        **names("rm|remove ls|list", "secret"),
        **names("rm|remove|down deploy|up ls|list", "stack"),
    },
    leading_options="-H|--host= -c|--context= -l|--log-level=",
    project_option="--project-directory",
)

# Each kind, and its short name. Its plural is understood too.
_KINDS = (
    "certificatesigningrequest|csr clusterrole clusterrolebinding configmap|cm cronjob|cj daemonset|ds "
    "customresourcedefinition|crd|crds deployment|deploy endpoint|ep event|ev horizontalpodautoscaler|hpa "
    "ingress|ing|ingresses job limitrange|limits namespace|ns networkpolicy|netpol|networkpolicies node|no "
    "persistentvolume|pv persistentvolumeclaim|pvc pod|po poddisruptionbudget|pdb priorityclass|pc|priorityclasses "
    "replicaset|rs replicationcontroller|rc resourcequota|quota role rolebinding secret service|svc "
    "serviceaccount|sa statefulset|sts storageclass|sc|storageclasses"
)
_KIND_BY_NAME = {name: kind.partition("|")[0] for kind in _KINDS.split() for name in kind.split("|")}
_ON_RESOURCES = "annotate delete describe edit get label patch scale"


def _resource(operand: str, position: int) -> tuple[list[str], list[str]]:
    """`ns shop` and `namespaces/shop` are one. A slash after each kind keeps it apart from a resource of that name."""
    kinds, slash, name = operand.partition("/")
    if position > 0 and not slash:
        return [operand], []
    operands = []
    for written in kinds.lower().split(","):
        kind = written.partition(".")[0]
        operands.append((_KIND_BY_NAME.get(kind) or _KIND_BY_NAME.get(kind.removesuffix("s"), kind)) + "/")
    return [*operands, name] if name else operands, []


_KUBECTL = Program(
    "-h|--help -n|--namespace= -A|--all-namespaces -f|--filename= -l|--selector= -o|--output= -c|--container= "
    "-k|--kustomize= --context= --cluster= --kubeconfig= --user= -s|--server=",
    {"logs": "-f|--follow", "config use-context|config use": "", **names("namespace|ns configmap|cm", "create")},
    has_lists=_ON_RESOURCES,
    operand_readers=dict.fromkeys(_ON_RESOURCES.split(), _resource),
)
_HELM = Program(
    "-h|--help -n|--namespace= -f|--values= -i|--install --kube-context= --set=",
    names("uninstall|delete|del|un list|ls pull|fetch show|inspect history|hist dependency|dep|dependencies")
    | names("remove|rm update|up list|ls", "repo")
    | names("update|up", "dependency"),
)
_TERRAFORM = Program(
    "-h|--help --var= --var-file= --target= --out= --state= --auto-approve --destroy",
    names("mv|move rm|remove list|ls", "state"),
    leading_options="--chdir=",
    has_clusters=False,
    folder_option="--chdir",
)

PROGRAMS = {
    "docker": _DOCKER,
    "podman": _DOCKER,
    "nerdctl": _DOCKER,
    "kubectl": _KUBECTL,
    "oc": _KUBECTL,
    "helm": _HELM,
    "terraform": _TERRAFORM,
    "tofu": _TERRAFORM,
    "terragrunt": _TERRAFORM._replace(
        options=f"{_TERRAFORM.options} --terragrunt-working-dir|--working-dir=", folder_option="--working-dir"
    ),
    "pulumi": Program(
        "-h|--help -C|--cwd= -s|--stack= -y|--yes -f|--skip-preview",
        names("up|update destroy|down|dn preview|pre"),
        folder_option="--cwd",
    ),
    "rm": plain("-r|-R|--recursive -f|--force -d|--dir -i -v|--verbose"),
    "chmod": plain("-R|--recursive"),
    "chown": plain("-R|--recursive"),
    "sed": plain("-i|--in-place? -e|--expression= -f|--file= -r|-E|--regexp-extended -n|--silent|--quiet"),
    "grep": plain("-R|-r|--recursive -e|--regexp= -f|--file= -i|--ignore-case -A= -B= -C= -m|--max-count="),
    "curl": plain("-k|--insecure -X|--request= -d|--data= -H|--header= -o|--output= -u|--user= -L|--location"),
    "find": Program("--name= --iname= --path= --regex=", has_subcommands=False, has_lists="*", has_clusters=False),
}
