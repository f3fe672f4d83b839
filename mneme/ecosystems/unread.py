"""Manifests that mneme knows by name and cannot read. They are reported as unevaluated."""

from mneme.ecosystems.ecosystem import Ecosystem

_NAMES = (
    r"pubspec\.yaml",
    r"mix\.exs|rebar\.config|gleam\.toml",
    r"package\.swift|podfile|cartfile|[^/]+\.podspec",
    r"[^/]+\.sbt|build\.(?:mill|sc)|deps\.edn|project\.clj|ivy\.xml",
    r"[^/]+\.cabal|package\.yaml|spago\.(?:dhall|yaml)|elm\.json|dune-project|[^/]+\.opam",
    r"conanfile\.(?:txt|py)|vcpkg\.json|(?:module|workspace)\.bazel|workspace|build\.zig\.zon",
    r"paket\.(?:dependencies|references)|bower\.json",
    r"cpanfile|[^/]+\.rockspec|[^/]+\.nimble|shard\.yml",
    r"description|(?:julia)?project\.toml|dub\.(?:json|sdl)|fpm\.toml",
)

ECOSYSTEM = Ecosystem(manifests={"|".join(_NAMES): None})
