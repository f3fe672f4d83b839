"""How Python spells a distribution, and the modules that well-known ones provide."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from mneme.ecosystems.documents import Word
from mneme.ecosystems.ecosystem import Package, Spelling, is_at_or_below

# Distributions whose modules cannot be told from their names.
_MODULES = {
    "apache-airflow": "airflow",
    "argon2-cffi": "argon2",
    "attrs": "attr attrs",
    "beautifulsoup4": "bs4",
    "biopython": "Bio",
    "cassandra-driver": "cassandra",
    "cx-oracle": "cx_Oracle",
    "cython": "Cython",
    "discord-py": "discord",
    "django-cors-headers": "corsheaders",
    "django-debug-toolbar": "debug_toolbar",
    "django-environ": "environ",
    "django-filter": "django_filters",
    "djangorestframework": "rest_framework",
    "dnspython": "dns",
    "factory-boy": "factory",
    "faiss-cpu": "faiss",
    "faiss-gpu": "faiss",
    "gitpython": "git",
    "google-api-python-client": "googleapiclient",
    "google-auth": "google.auth google.oauth2",
    "google-cloud-pubsub": "google.cloud.pubsub google.cloud.pubsub_v1",
    "google-genai": "google.genai",
    "google-generativeai": "google.generativeai",
    "google-re2": "re2",
    "graphql-core": "graphql",
    "grpcio": "grpc",
    "grpcio-tools": "grpc_tools",
    "ipython": "IPython",
    "kafka-python": "kafka",
    "markdown-it-py": "markdown_it",
    "mysql-connector-python": "mysql.connector",
    "mysqlclient": "MySQLdb",
    "opencv-contrib-python": "cv2",
    "opencv-contrib-python-headless": "cv2",
    "opencv-python": "cv2",
    "opencv-python-headless": "cv2",
    "opensearch-py": "opensearchpy",
    "paho-mqtt": "paho.mqtt",
    "pdfminer-six": "pdfminer",
    "pillow": "PIL",
    "protobuf": "google.protobuf",
    "psycopg-binary": "psycopg",
    "psycopg2-binary": "psycopg2",
    "pycryptodome": "Crypto",
    "pycryptodomex": "Cryptodome",
    "pygithub": "github",
    "pygobject": "gi",
    "pyhamcrest": "hamcrest",
    "pyjwt": "jwt",
    "pymongo": "pymongo bson gridfs",
    "pymupdf": "pymupdf fitz",
    "pynacl": "nacl",
    "pyopengl": "OpenGL",
    "pyopenssl": "OpenSSL",
    "pypdf2": "PyPDF2",
    "pyqt5": "PyQt5",
    "pyqt6": "PyQt6",
    "pyserial": "serial",
    "pyside6": "PySide6",
    "pysocks": "socks",
    "pystemmer": "Stemmer",
    "python-dateutil": "dateutil",
    "python-decouple": "decouple",
    "python-docx": "docx",
    "python-dotenv": "dotenv",
    "python-gitlab": "gitlab",
    "python-jose": "jose",
    "python-json-logger": "pythonjsonlogger",
    "python-ldap": "ldap",
    "python-magic": "magic",
    "python-memcached": "memcache",
    "python-multipart": "python_multipart multipart",
    "python-pptx": "pptx",
    "python-slugify": "slugify",
    "python-socketio": "socketio",
    "python-telegram-bot": "telegram",
    "pytorch": "torch",  # As conda calls it.
    "pyusb": "usb",
    "pywin32": "win32api win32com win32con",
    "pyyaml": "yaml",
    "pyzmq": "zmq",
    "ruamel-yaml": "ruamel.yaml",
    "scikit-image": "skimage",
    "scikit-learn": "sklearn",
    "setuptools": "setuptools pkg_resources",
    "snowflake-connector-python": "snowflake.connector",
    "strawberry-graphql": "strawberry",
    "tensorflow-cpu": "tensorflow",
    "tortoise-orm": "tortoise",
    "umap-learn": "umap",
    "websocket-client": "websocket",
    "wxpython": "wx",
}
# Below these, each further word of a distribution's name is a level of a namespace package.
_NAMESPACES = ("google-cloud-", "azure-", "zope-", "jaraco-", "backports-")

_NAMED = r"\s*([A-Za-z0-9][\w.-]*)\s*(?:[\[<>=!~^;@(#\\]|--|$)"
_ARCHIVE = r"(?:^|/)([A-Za-z0-9][\w.-]*?)-\d[^/]*\.(?:whl|tar\.gz|zip)(?:#.*)?$"
_REPOSITORY = r"^git\+\w+://[^/]+/(?:[^@#]*/)?([\w.-]+?)(?:\.git)?/?(?:@[^#]*)?$"


def _key(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def modules_of(name: str) -> list[str]:
    key = _key(name)
    if key in _MODULES:
        return _MODULES[key].split()
    if key.startswith(_NAMESPACES) and "-" in name:
        return [key.replace("-", ".")]
    if not re.fullmatch(r"[\w.*-]+", name):
        return []
    first, dot, rest = name.replace("-", "_").partition(".")
    return [first + dot + rest, first.lower() + dot + rest]  # The distribution Flask is imported as flask.


def _is_named(name: str, value: str) -> bool:
    if fnmatchcase(_key(name), _key(value)):
        return True
    return any(is_at_or_below(module, value, ".") for module in modules_of(name))


SPELLING = Spelling(_key, _is_named)


def required_by(requirement: Word) -> Iterator[Package]:
    """The distribution that a requirement, an archive or a repository's URL names. A folder names none."""
    text = requirement.text.strip()
    for pattern in (r"[#&]egg=([\w.-]+)", f"^(?![^@]*\\.(?:whl|gz|zip)$){_NAMED}", _ARCHIVE, _REPOSITORY):
        if found := re.search(pattern, text):
            is_local = re.search(r"@\s*(file:|\.|\{root)", text) is not None
            yield Package(SPELLING, found[1], requirement.start, requirement.end, is_local)
            return
