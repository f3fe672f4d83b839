// Prints where the TypeScript compiler resolves each import of a checkout, as JSON: {file: {specifier: target}}.
// Usage: node resolution.cjs TYPESCRIPT_FOLDER CHECKOUT, with the checkout's files on stdin.
// It parses files and JSON, and runs nothing of the checkout. Nothing needs to be installed there: each package that
// the checkout defines is made to appear under node_modules, as a package manager would link it.
const fs = require("fs");
const path = require("path");
const ts = require(process.argv[2]);

const root = fs.realpathSync(process.argv[3]);
const files = fs.readFileSync(0, "utf8").split("\0").filter(Boolean).map((name) => path.join(root, name));
const readJson = (file) => ts.readConfigFile(file, ts.sys.readFile).config ?? {};

const manifests = files.filter((file) => path.basename(file) === "package.json" && path.dirname(file) !== root);
manifests.sort((a, b) => b.length - a.length); // Of two packages with one name, the shallower wins.
const linked = new Map(manifests.map((file) => [readJson(file).name, path.dirname(file)]));

function real(file) {
  const [, name, rest] = file.match(/\/node_modules\/((?:@[^/]+\/)?[^/]+)(.*)$/) ?? [];
  return name && linked.has(name) ? linked.get(name) + rest : file;
}

const host = {
  useCaseSensitiveFileNames: true,
  fileExists: (file) => ts.sys.fileExists(real(file)),
  readFile: (file) => ts.sys.readFile(real(file)),
  realpath: (file) => ts.sys.realpath(real(file)),
  readDirectory: ts.sys.readDirectory,
  getCurrentDirectory: () => root,
  onUnRecoverableConfigFileDiagnostic: () => {},
};

const projects = new Map();
function projectAt(config) {
  if (!projects.has(config)) {
    const parsed = ts.sys.fileExists(config) ? ts.getParsedCommandLineOfConfigFile(config, {}, host) : undefined;
    projects.set(config, parsed && { ...parsed, covered: new Set(parsed.fileNames) });
  }
  return projects.get(config);
}

// As an editor chooses: the closest project that covers the file, or one that it refers to. Failing that, the closest.
function optionsFor(file) {
  let closest;
  for (let folder = path.dirname(file); folder.startsWith(root); folder = path.dirname(folder)) {
    const project = projectAt(path.join(folder, "tsconfig.json")) ?? projectAt(path.join(folder, "jsconfig.json"));
    if (!project) continue;
    const referred = (project.projectReferences ?? []).map((each) => projectAt(ts.resolveProjectReferencePath(each)));
    const covering = [project, ...referred].find((each) => each?.covered.has(file));
    if (covering) return covering.options;
    closest ??= project;
  }
  return closest?.options ?? {};
}

function specifiersIn(file) {
  const found = new Set();
  function visit(node) {
    let literal;
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) literal = node.moduleSpecifier;
    else if (ts.isExternalModuleReference(node)) literal = node.expression;
    else if (ts.isImportTypeNode(node)) literal = node.argument.literal;
    else if (ts.isCallExpression(node) && ["import", "require"].includes(node.expression.getText())) literal = node.arguments[0];
    if (literal && ts.isStringLiteralLike(literal)) found.add(literal.text);
    ts.forEachChild(node, visit);
  }
  visit(ts.createSourceFile(file, ts.sys.readFile(file) ?? "", ts.ScriptTarget.Latest, true));
  return found;
}

const result = {};
for (const file of files.filter((each) => /\.[cm]?[jt]sx?$/.test(each))) {
  // A setting that an uninstalled base configuration would give is taken to be the modern one.
  const modern = { moduleResolution: ts.ModuleResolutionKind.Bundler, module: ts.ModuleKind.ESNext };
  const options = { ...modern, ...optionsFor(file), allowJs: true, resolveJsonModule: true };
  const targets = {};
  for (const specifier of specifiersIn(file)) {
    const target = ts.resolveModuleName(specifier, file, options, host).resolvedModule;
    targets[specifier] = target ? path.relative(root, real(target.resolvedFileName)) : null;
  }
  result[path.relative(root, file)] = targets;
}
process.stdout.write(JSON.stringify(result));
