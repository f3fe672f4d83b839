"""The JVM's artifacts, each called `group:artifact`, and Maven's pom.xml."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from mneme.ecosystems import documents, folders
from mneme.ecosystems.ecosystem import Ecosystem, Package, Spelling, is_at_or_below
from mneme.errors import CannotTell
from mneme.languages.source import Source

# The packages in well-known artifacts.
_PACKAGES = {
    "com.alibaba:fastjson": "com.alibaba.fastjson",
    "com.fasterxml.jackson.core:jackson-annotations": "com.fasterxml.jackson.annotation",
    "com.fasterxml.jackson.core:jackson-databind": "com.fasterxml.jackson.databind",
    "com.google.code.gson:gson": "com.google.gson",
    "com.google.flogger:flogger": "com.google.common.flogger",
    "com.google.guava:guava": "com.google.common",
    "com.google.inject:guice": "com.google.inject",
    "com.google.jimfs:jimfs": "com.google.common.jimfs",
    "com.google.truth:truth": "com.google.common.truth",
    "com.h2database:h2": "org.h2",
    "com.mysql:mysql-connector-j": "com.mysql.cj",
    "com.squareup.okhttp3:okhttp": "okhttp3",
    "com.squareup.okio:okio": "okio",
    "com.squareup.retrofit2:retrofit": "retrofit2",
    "commons-beanutils:commons-beanutils": "org.apache.commons.beanutils",
    "commons-codec:commons-codec": "org.apache.commons.codec",
    "commons-collections:commons-collections": "org.apache.commons.collections",
    "commons-io:commons-io": "org.apache.commons.io",
    "commons-lang:commons-lang": "org.apache.commons.lang",
    "commons-logging:commons-logging": "org.apache.commons.logging",
    "io.reactivex:rxjava": "rx",
    "joda-time:joda-time": "org.joda.time",
    "log4j:log4j": "org.apache.log4j",
    "org.apache.commons:commons-collections4": "org.apache.commons.collections4",
    "org.apache.commons:commons-lang3": "org.apache.commons.lang3",
    "org.apache.httpcomponents:httpclient": "org.apache.http",
    "org.jetbrains.kotlinx:kotlinx-coroutines-core": "kotlinx.coroutines",
    "org.postgresql:postgresql": "org.postgresql",
    "org.projectlombok:lombok": "lombok",
    "org.slf4j:slf4j-api": "org.slf4j",
    "org.yaml:snakeyaml": "org.yaml.snakeyaml",
    "redis.clients:jedis": "redis.clients.jedis",
}


def _is_called(name: str, value: str) -> bool:
    """By both coordinates, by the artifact alone, or by the group or the start of it."""
    group, _, artifact = name.partition(":")
    if ":" in value:
        return fnmatchcase(name, value)
    return fnmatchcase(artifact, value) or is_at_or_below(group, value, ".")


def _is_named(name: str, value: str) -> bool:
    return _is_called(name, value) or (name in _PACKAGES and is_at_or_below(_PACKAGES[name], value, "."))


def _modules_of(value: str) -> list[str]:
    return [package for name, package in _PACKAGES.items() if _is_called(name, value)]


SPELLING = Spelling(str, _is_named)


def _properties(elements: list[documents.Element]) -> dict[str, str]:
    """What `${...}` stands for, by its name in lower case, as far as this file says."""
    project = elements[0]
    parent_group = project.children["parent"].text_of("groupid") if "parent" in project.children else ""
    own = [element for element in elements if element.parent and element.parent.name == "properties"]
    groups = {"project.groupid": project.text_of("groupid") or parent_group, "project.parent.groupid": parent_group}
    return groups | {element.name: element.text.strip() for element in own}


def _pom(source: Source) -> Iterator[Package]:
    elements = documents.xml_elements(source)
    properties = _properties(elements) if elements else {}
    is_partly_inherited = False
    for element in elements:
        if element.name != "dependency" or not element.children.keys() >= {"groupid", "artifactid"}:
            continue
        if not {"dependencymanagement", "pluginmanagement"}.isdisjoint(element.ancestors()):
            continue  # It only says which version to use, if something else asks for it.
        written = f"{element.text_of('groupid')}:{element.text_of('artifactid')}"
        name = re.sub(r"\$\{(.*?)\}", lambda found: properties.get(found[1].lower(), found[0]), written)
        start = element.children["groupid"].start
        is_local = name.partition(":")[0] == properties["project.groupid"]
        yield Package(SPELLING, name, start, source.data.find(b"</", start), is_local)
        is_partly_inherited |= name.startswith("${") or ":${" in name
    if is_partly_inherited:
        raise CannotTell("it names a dependency by a property that is set elsewhere")


def _own_name(source: Source) -> str:
    text = re.sub(rb"(?s)<parent>.*?</parent>|<!--.*?-->", b"", source.data)
    artifact = re.search(rb"<artifactId>\s*([^<\s]+)", text)
    return artifact[1].decode() if artifact else ""


def _members_named(package: Package, source: Source) -> list[str]:
    artifact = package.name.partition(":")[2]
    return folders.manifests_named(artifact, source.project, "pom.xml", _own_name) if package.is_local else []


ECOSYSTEM = Ecosystem(
    members_named=_members_named,
    manifests={r"pom\.xml": _pom},
    languages=("java", "kotlin"),
    modules_of=_modules_of,
    nested_modules=("com.google.common.flogger", "com.google.common.jimfs", "com.google.common.truth"),
)
