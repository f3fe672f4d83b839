"""Every language and format that mneme knows. One more is a row here and, to read it, a module in `readers`.

A file with an extension that is in no row is taken to be code with no reader, so it is never called checked.
"""

from mneme.languages.language import Holds, Language

_HASH, _SLASHES, _DASHES, _MARKUP = ("#",), ("//", "/*"), ("--", "/*"), ("<!--",)

_PYTHON = Language(
    "python",
    ".py .pyi .pyw",
    file_names="sconstruct sconscript wscript",
    interpreters="python pythonw pypy uv",
    grammar="tree_sitter_python:language",
    module="python",
    has_patterns=True,
)
_JAVASCRIPT = Language(
    "javascript",
    ".js .jsx .mjs .cjs",
    file_names="jakefile",
    interpreters="node nodejs zx",
    grammar="tree_sitter_javascript:language",
    module="javascript",
    has_patterns=True,
)
_TYPESCRIPT = Language(
    "typescript",
    ".ts .mts .cts",
    interpreters="ts-node tsx deno bun",
    grammar="tree_sitter_typescript:language_typescript",
    module="javascript",
    has_patterns=True,
)
_RUBY = Language(
    "ruby",
    ".rb .rake .ru .gemspec .podspec .jbuilder .builder .rabl .thor .axlsx .prawn .rbi .rbw",
    file_names=(
        "rakefile gemfile guardfile capfile thorfile vagrantfile berksfile dangerfile fastfile podfile appraisals "
        "appfile brewfile cheffile deliverfile gymfile matchfile pluginfile puppetfile scanfile snapfile steepfile "
        ".irbrc .pryrc .simplecov"
    ),
    interpreters="ruby jruby",
    grammar="tree_sitter_ruby:language",
    module="ruby",
    has_patterns=True,
    comments=_HASH,
)
_PHP = Language(
    "php",
    ".php .phtml .ctp .php5 .php7 .php8",
    interpreters="php",
    grammar="tree_sitter_php:language_php",
    module="php",
    has_patterns=True,
    comments=(*_HASH, *_SLASHES),
)


def _read(name: str, extensions: str, grammar: str, module: str = "", comments: tuple[str, ...] = ()) -> Language:
    """A language that has a reader and patterns. The reader is named as the language is, unless it is given."""
    return Language(name, extensions, grammar=grammar, module=module or name, has_patterns=True, comments=comments)


def _holding(inner: Language, name: str, extensions: str, container: str, comments: tuple[str, ...] = ()) -> Language:
    """A format with another language's code in it."""
    row = Language(name, extensions, grammar=inner.grammar, module=inner.module)
    return row._replace(container=container, dialect_of=(inner.name,), comments=comments)


def _component(name: str) -> Language:
    row = _holding(_TYPESCRIPT, name, f".{name}", "components:component", (*_MARKUP, *_SLASHES))
    return row._replace(dialect_of=("typescript", "javascript"))


_CPP = _read("cpp", ".cc .cpp .cxx .c++ .cppm .ixx .hh .hpp .hxx .inl .ipp .tpp .ino", "tree_sitter_cpp:language", "c")

_READ = (
    _PYTHON,
    _holding(_PYTHON, "notebook", ".ipynb", "notebook:unwrap"),
    _JAVASCRIPT,
    _TYPESCRIPT,
    _read("tsx", ".tsx", "tree_sitter_typescript:language_tsx", "javascript")._replace(dialect_of=("typescript",)),
    _component("vue"),
    _component("svelte"),
    _component("astro"),
    _holding(_JAVASCRIPT, "html", ".html .htm .xhtml", "components:page", _MARKUP)._replace(has_patterns=True),
    _read("go", ".go", "tree_sitter_go:language"),
    _read("java", ".java", "tree_sitter_java:language"),
    _read("rust", ".rs", "tree_sitter_rust:language"),
    _read("kotlin", ".kt .kts", "tree_sitter_kotlin:language", comments=_SLASHES),
    _read("csharp", ".cs .csx", "tree_sitter_c_sharp:language", comments=_SLASHES),
    Language("msbuild", ".csproj .fsproj .vbproj", module="msbuild", comments=_MARKUP),
    _RUBY,
    _holding(_RUBY, "erb", ".erb .rhtml", "templates:erb", ("<%#", *_MARKUP, *_HASH)),
    _PHP,
    _holding(_PHP, "blade", ".blade.php", "templates:blade", ("{{--", *_MARKUP, *_SLASHES))._replace(
        grammar="tree_sitter_php:language_php_only"
    ),
    _read("swift", ".swift", "tree_sitter_swift:language", comments=_SLASHES),
    _read("c", ".c", "tree_sitter_c:language", comments=_SLASHES),
    _CPP._replace(comments=_SLASHES),
    Language("header", ".h", grammar=_CPP.grammar, module="c", dialect_of=("c", "cpp"), comments=_SLASHES),
)

_UNREAD = (
    Language("elixir", ".ex .exs", interpreters="elixir", has_patterns=True, comments=_HASH),
    Language("haskell", ".hs", interpreters="runghc runhaskell", has_patterns=True, comments=_DASHES),
    Language("lua", ".lua", interpreters="lua luajit", has_patterns=True, comments=_DASHES),
    Language("scala", ".scala", interpreters="scala", has_patterns=True, comments=_SLASHES),
    Language("dart", ".dart", interpreters="dart", comments=_SLASHES),
    Language("groovy", ".groovy", file_names="jenkinsfile", interpreters="groovy", comments=_SLASHES),
    Language("perl", ".pl .pm", interpreters="perl", comments=_HASH),
    Language("r", ".r", interpreters="rscript", comments=_HASH),
    Language("cython", ".pyx .pxd .pxi", dialect_of=("python",), comments=_HASH),
    Language("snakemake", ".smk", file_names="snakefile", dialect_of=("python",), comments=_HASH),
    Language("starlark", ".star", file_names="tiltfile", comments=_HASH),
    Language("python template", ".mako", dialect_of=("python",)),
    Language("ruby template", ".haml .slim", dialect_of=("ruby",)),
    Language("java template", ".jsp .jspx .jspf .tag", dialect_of=("java",)),
    Language("razor", ".cshtml .razor .aspx .ascx", dialect_of=("csharp",)),
    Language("javascript template", ".mdx .ejs .pug .marko .gjs .gts", dialect_of=("javascript", "typescript")),
    Language("elixir template", ".eex .heex .leex", dialect_of=("elixir",)),
    Language("other code", ".clj .cljs .coffee .cr .cu .elm .erl .fs .gleam .jl .m .ml .mm .nim .res .sol .vb .zig"),
)


def _settings(name: str, extensions: str, comments: tuple[str, ...] = (), file_names: str = "") -> Language:
    return Language(name, extensions, file_names, holds=Holds.SETTINGS, comments=comments)


_SETTINGS = (
    _settings("bash", ".sh .bash")._replace(
        interpreters="sh bash dash", grammar="tree_sitter_bash:language", has_patterns=True
    ),
    _settings("json", ".json")._replace(grammar="tree_sitter_json:language", has_patterns=True),
    _settings("toml", ".toml")._replace(grammar="tree_sitter_toml:language"),
    _settings("yaml", ".yaml .yml", _HASH)._replace(has_patterns=True),
    _settings("css", ".css", ("/*",))._replace(has_patterns=True),
    _settings("sass", ".scss .sass .less", _SLASHES),
    _settings("sql", ".sql", _DASHES),
    _settings("terraform", ".tf .tfvars .hcl", (*_HASH, *_SLASHES)),
    _settings("shell", ".zsh .fish .ksh .bats", _HASH)._replace(interpreters="zsh fish ksh bats make just"),
    _settings("windows script", ".bat .cmd .ps1 .psm1")._replace(interpreters="pwsh"),
    _settings("dockerfile", ".dockerfile", _HASH, "dockerfile containerfile"),
    _settings("build script", ".mk .cmake .bzl .bazel .nix", _HASH, "makefile gnumakefile justfile"),
    _settings("gradle", ".gradle", _SLASHES),
    _settings("schema", ".proto .prisma .thrift .bicep .jsonc .json5 .mod .work", _SLASHES),
)


def _data(name: str, extensions: str, comments: tuple[str, ...] = (), file_names: str = "") -> Language:
    return Language(name, extensions, file_names, holds=Holds.DATA, comments=comments)


_DATA = (
    _data("markdown", ".md .markdown .mdc", _MARKUP),
    _data(
        "xml",
        ".xml .svg .xsd .wsdl .plist .resx .config .props .targets .nuspec .slnx .xib .storyboard .entitlements "
        ".xcscheme .xcworkspacedata .xcprivacy .iml .xlf .xliff .dotsettings .ruleset .runsettings .manifest .drawio "
        ".appxmanifest .jmx",
        _MARKUP,
    ),
    _data(
        "plain settings",
        ".txt .in .pip .cfg .conf .cnf .ini .env .properties .graphql .gql .service .desktop .editorconfig .neon "
        ".gitignore .dockerignore .list .pro .feature .http .rc .cf .ignore .rules .socket .timer .winget",
        _HASH,
        ".env procfile caddyfile",
    ),
    _data(
        "prose",
        ".rst .adoc .asciidoc .org .tex .bib .rtf .text .man .rdoc .textile .po .pot .strings .xcstrings "
        ".cff .mmd .puml .dot",
        file_names="license licence copying notice readme changelog authors",
    ),
    _data("variant", ""),  # Another form of a file that holds no code.
    _data(
        "data",
        ".csv .tsv .jsonl .ndjson .geojson .har .lock .lockb .lockfile .sum .resolved .snap .ambr .golden .log .out "
        ".map .diff .patch .dat .typed .webmanifest .code-workspace .sln .slnf .pbxproj .xcconfig .avsc .tfstate "
        ".pem .crt .cer .key .pub .asc .sig .sha256 .ics .eml .vtt .srt .keep .gitkeep .pcss .styl "
        ".jwk .base64 .br .example .sample .dist .orig .rej .bak",
    ),
    _data(
        "media",
        ".png .jpg .jpeg .gif .webp .avif .ico .icns .bmp .tif .tiff .psd .pdf .eps .woff .woff2 .ttf .otf .eot "
        ".mp3 .mp4 .wav .ogg .webm .mov .zip .gz .tgz .tar .bz2 .xz .jar .whl .doc .docx .xls .xlsx .pptx .mo "
        ".db .sqlite .sqlite3 .parquet .pkl .npy .npz .bin .wasm .pyc .class .so .dll .exe",
    ),
)

ROWS = (*_READ, *_UNREAD, *_SETTINGS, *_DATA)
