- name: a path names a package of the module
  forbid: internal/db
  files: {go.mod: "module example.com/shop/v2 // ours\n", internal/db/db.go: "package db\n", internal/dbx/a.go: "package dbx\n"}
  writes: {cmd/a.go: "package a\nimport (\n \"example.com/shop/v2/internal/db\"\n \"example.com/shop/v2/internal/dbx\"\n \"example.com/other/internal/db\"\n)\n"}
  finds: ["cmd/a.go:3"]
- name: modules of a workspace, and replaced ones
  forbid: [libs/auth, libs/log]
  files:
    go.work: "use (\n ./api\n ./libs/auth\n)\n"
    api/go.mod: "module api\nrequire a.io/log v0.0.0\nreplace a.io/log => ../libs/log\n"
    libs/auth/go.mod: "module a.io/auth\n"
    libs/auth/a.go: ""
    libs/log/a.go: ""
  writes: {api/a.go: "package a\nimport \"a.io/auth\"\nimport \"a.io/log\"\n"}
  finds: ["api/a.go:2", "api/a.go:3"]
- {name: one major version, forbid: a.io/jwt/v5, writes: {a.go: "package a\nimport \"a.io/jwt\"\nimport \"a.io/jwt/v5/request\"\n"}, finds: ["a.go:3"]}
- {name: every major version, forbid: a.io/jwt/..., writes: {a.go: "package a\nimport \"a.io/jwt\"\n", b.go: "package a\nimport \"a.io/jwt/v5\"\nimport \"a.io/jwtx\"\n"}, finds: ["a.go:2", "b.go:2"]}
- name: a folder named v2 inside a module
  forbid: k8s.io/api/autoscaling
  files: {go.mod: "module m\nrequire k8s.io/api v0.30.0\n"}
  writes: {a.go: "package a\nimport \"k8s.io/api/autoscaling/v2\"\n"}
  finds: ["a.go:2"]
- name: an allow-list, in a module with no dot
  forbid: {value: "*", include_paths: [domain/**]}
  files: {go.mod: "module shop\n", db/a.go: "", domain/money/a.go: ""}
  writes: {domain/a.go: "package a\nimport \"net/http\"\nimport \"shop/domain/money\"\nimport \"shop/db\"\nimport \"a.io/x\"\n"}
  finds: ["domain/a.go:4", "domain/a.go:5"]
- {name: a call of a package with a prefix, call: github.com/redis/go-redis/v9.NewClient, writes: {a.go: "package a\nimport \"github.com/redis/go-redis/v9\"\nvar c = redis.NewClient()\n"}, finds: ["a.go:3"]}
- name: a member of a package, called or not
  forbid: github.com/pkg/errors.Wrap
  writes:
    a.go: "package a\nimport e \"github.com/pkg/errors\"\nvar f = e.Wrap\n"
    b.go: "package a\nimport \"github.com/pkg/errors\"\nvar g = errors.Wrapf\nfunc h(errors T) { errors.Wrap() }\n"
  finds: ["a.go:3"]
- {name: a type of a package, forbid: sync.Mutex, writes: {a.go: "package a\nimport \"sync\"\nvar o sync.Once\nvar m sync.Mutex\n"}, finds: ["a.go:4"]}
- name: a module that holds a tool is chosen, although it is indirect
  forbid: [a.io/mock, a.io/other]
  writes: {go.mod: "module m\ntool (\n\ta.io/mock/mockgen\n)\nrequire a.io/mock v1.0.0 // indirect\nrequire a.io/other v1.0.0 // indirect\n"}
  finds: ["go.mod:5"]
