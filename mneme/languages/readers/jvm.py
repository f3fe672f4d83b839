"""The packages that Java and Kotlin share."""

from mneme.languages.readers.namespaces import Namespaces

_JDK_EXTENSIONS = (
    "accessibility annotation/processing crypto imageio lang management naming net print rmi script security/auth "
    "security/cert security/sasl smartcardio sound sql swing tools transaction/xa xml/catalog xml/crypto xml/datatype "
    "xml/namespace xml/parsers xml/stream xml/transform xml/validation xml/xpath"
)
_MODIFIERS = r"(?:@[\w.:]++(?:\([^()\n]*\))?[ \t]++|[a-z-]++[ \t]++)*?"
_KEYWORDS = r"(?:class|@?interface|enum(?![ \t]+class\b)|record|object|typealias|fun(?![ \t]+interface\b)|val|var)"
_RECEIVER = r"(?:<[^()\n]*?>[ \t]*)?(?:[\w.]+(?:<[^()\n]*?>)?\??\.)?"  # Of a Kotlin extension.

PACKAGES = Namespaces(
    suffixes=(".java", ".kt"),
    separator=".",
    namespace=r"^[ \t]*package[ \t]+([\w.`]+)",
    declaration=rf"(?:^|\A;)([ \t]*+){_MODIFIERS}{_KEYWORDS}[ \t]+{_RECEIVER}(\w+)",
    package_start=r"com|org|net|io|dev|android|androidx|jakarta|javax|kotlinx|lombok",
    borrowed=("android", "androidx"),
    generated=("R", "BuildConfig", "databinding"),
    standard=(
        *("java", "jdk", "sun", "kotlin", "org/w3c/dom", "org/xml/sax", "org/ietf/jgss", "com/sun/net/httpserver"),
        *(f"javax/{name}" for name in _JDK_EXTENSIONS.split()),
    ),
)
