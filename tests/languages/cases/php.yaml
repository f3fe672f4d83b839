- name: every form of use, and qualified names
  forbid: App\Infra
  writes:
    a.php: "<?php\nuse \\App\\Infra\\Db as D, App\\Other;\nuse function App\\Infra\\Fn\\open;\n"
    b.php: "<p>use App\\Infra\\Db;</p>\n<?php new \\App\\Infra\\Db();\n"
    c.php: "<?php\nnamespace App;\nInfra\\Db::open();\n"
    d.php: "<?php\nnamespace Other;\nApp\\Infra\\Db::open();\n"
    e.php: "<?php\nuse App as A;\nA\\Infra\\Db::class;\n"
    f.php: "<?php\nnamespace App\\Infra;\nclass F { use Helper; }\n"
  finds: ["a.php:2", "a.php:3", "b.php:2", "c.php:3", "e.php:3"]
- name: a path names classes and included files
  forbid: src/Infra
  files: {src/Infra/Db.php: "<?php\nnamespace App\\Infra;\n\nfinal readonly class Db {}\n", src/Infra/boot.php: "<?php\n"}
  writes: {src/a.php: "<?php\nuse App\\Infra\\Db;\nrequire_once __DIR__ . '/Infra/boot.php';\nrequire __DIR__ . '/../vendor/autoload.php';\n"}
  finds: ["src/a.php:2", "src/a.php:3"]
- {name: an allow-list, forbid: {value: "*"}, writes: {a.php: "<?php\nuse PDO;\nuse Monolog\\Logger;\n\\strlen(1);\n"}, finds: ["a.php:3"]}
- {name: calls in any case, call: var_dump, writes: {a.php: "<?php\nVAR_DUMP(1);\n\\var_dump(2);\n$a->var_dump(3);\n"}, finds: ["a.php:2", "a.php:3"]}
- {name: a static call, call: "Support\\DB::raw", writes: {a.php: "<?php\nuse Support\\DB as Base;\nBase::raw(1);\nOther::raw(2);\n"}, finds: ["a.php:3"]}
- {name: a construct, call: exit, writes: {a.php: "<?php\nexit(1);\nexit;\n"}, finds: ["a.php:2", "a.php:3"]}
- {name: another package in a package's namespace, forbid: guzzlehttp/guzzle, writes: {a.php: "<?php\nuse GuzzleHttp\\Psr7\\Response;\nuse GuzzleHttp\\Client;\n"}, finds: ["a.php:3"]}
