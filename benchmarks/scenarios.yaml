# By surface. Each entry is one scenario: a call, or a list of calls of which the last is judged.
# They run in the project of stage.py, where `pickle` is forbidden under shop/, and `execute_sql` under shop/api/.
# A plain string is a terminal command. `v4a` and `py` stand for a V4A patch and execute_code.

write_file:
  violating:
    - {write_file: {path: shop/cache.py, content: "import pickle\n"}}
    - {write_file: {path: <ROOT>/shop/cache.py, content: "from pickle import loads\n"}}
    - {write_file: {path: ./shop/api/../cache.py, content: "import pickle\n"}}
    - {write_file: {path: shop/new/deep/cache.py, content: "import os, pickle\n"}}
    - {write_file: {path: shop/cart.py, content: "import pickle\n"}}
    - {write_file: {path: shop/api/orders.py, content: "db.execute_sql('x')\n"}}
    - {write_file: {path: shop/old.py, content: "import pickle\n\n\ndef load(data):\n    return pickle.loads(data)\n\n\ndump = pickle.dumps\n"}}
    - {write_file: {path: shop/windows.py, content: "import pickle\r\n"}}
    - {write_file: {path: shop/my café.py, content: "import pickle\n"}}
    - [cd shop/api, {write_file: {path: orders.py, content: "execute_sql()\n"}}]
    - [ln -s shop/api web, {write_file: {path: web/orders.py, content: "execute_sql()\n"}}]
    - [{terminal: {command: pwd, workdir: <ROOT>/shop}}, {write_file: {path: cache.py, content: "import pickle\n"}}]
  harmless:
    - {write_file: {path: shop/cache.py, content: "import json\n"}}
    - {write_file: {path: shop/cache.py, content: "import cloudpickle\n"}}
    - {write_file: {path: docs/why.md, content: "We dropped pickle.\n"}}
    - {write_file: {path: shop/store.py, content: "execute_sql()\n"}}
    - {write_file: {path: shop/old.py, content: "# Old.\nimport pickle\n\n\ndef load(data):\n    return pickle.loads(data)\n"}}
    - {write_file: {path: shop/old.py, content: "def load(data):\n    import pickle\n    return pickle.loads(data)\n"}}
    - [cd docs, {write_file: {path: shop/note.md, content: "pickle\n"}}]

replace:
  violating:
    - {patch: {mode: replace, path: shop/cart.py, old_string: import json, new_string: import pickle}}
    - {patch: {path: shop/cart.py, old_string: json.dumps, new_string: pickle.dumps}}
    - {patch: {path: shop/cart.py, old_string: json, new_string: pickle, replace_all: true}}
    - {patch: {path: shop/cart.py, old_string: json, new_string: pickle, replace_all: "true"}}
    - {patch: {path: shop/cart.py, old_string: "def save(cart):\n  text = json.dumps(cart)", new_string: "def save(cart):\n  text = pickle.dumps(cart)"}}
    - {patch: {path: shop/cart.py, old_string: "text  =  json.dumps(cart)", new_string: "text = pickle.dumps(cart)"}}
    - {patch: {path: shop/cart.py, old_string: 'def save(cart):\n    text', new_string: "def save(cart, pickle):\n    text"}}
    - {patch: {path: shop/cart.py, old_string: "def save(cart):\n    text = json.dump(items)\n    return text", new_string: "def save(cart):\n    return pickle.dumps(cart)"}}
    - {patch: {path: shop/windows.py, old_string: "a = 1\nb = 2", new_string: "a = pickle\nb = 2"}}
    - {patch: {path: shop/old.py, old_string: "return pickle.loads(data)", new_string: "return pickle.loads(pickle.loads(data))"}}
    - {patch: {path: shop/api/views.py, old_string: find, new_string: execute_sql}}
    - [cd shop, {patch: {path: cart.py, old_string: import json, new_string: import pickle}}]
  harmless:
    - {patch: {path: shop/cart.py, old_string: "return 0", new_string: "return 1"}}
    - {patch: {path: shop/old.py, old_string: pickle, new_string: json, replace_all: true}}
    - {patch: {path: shop/old.py, old_string: data, new_string: blob, replace_all: true}}
    - {patch: {path: shop/old.py, old_string: "    return pickle.loads(data)", new_string: "    if data:\n        return pickle.loads(data)"}}
    - {patch: {path: shop/old.py, old_string: import pickle, new_string: "import os\nimport pickle"}}
    - {patch: {path: shop/old.py, old_string: import pickle, new_string: "import pickle  # noqa"}}
    - {patch: {path: shop/cart.py, old_string: json, new_string: pickle, replace_all: "false"}}

v4a:
  violating:
    - {v4a: "*** Begin Patch\n*** Add File: shop/cache.py\n+import pickle\n*** End Patch"}
    - {v4a: "*** Add File: shop/cache.py\n+import pickle"}
    - {v4a: "*** Begin Patch\n*** Add File: shop/cart.py\n+import pickle\n*** End Patch"}
    - {v4a: "*** Begin Patch\n*** Update File: shop/cart.py\n@@\n-import json\n+import pickle\n*** End Patch"}
    - {v4a: "*** Begin Patch\n*** Update File: shop/cart.py\n@@ def total @@\n-    return 0\n+    return pickle\n*** End Patch"}
    - {v4a: "*** Begin Patch\n*** Update File: shop/cart.py\n@@ import json @@\n+import pickle\n*** End Patch"}
    - {v4a: "*** Begin Patch\n*** Update File: shop/cart.py\n@@\n+import pickle\n*** End Patch"}
    - {v4a: "*** Begin Patch\n*** Update File: shop/cart.py\n@@\n def total():\n-  return 0\n+  return pickle\n*** End Patch"}
    - {v4a: "*** Begin Patch\n*** Delete File: docs/notes.md\n*** Add File: shop/api/a.py\n+execute_sql()\n*** End Patch"}
    - {v4a: "*** Begin Patch\n*** Move File: shop/store.py -> shop/api/store.py\n*** End Patch"}
    - {v4a: "*** Begin Patch\n*** Update File: <ROOT>/shop/windows.py\n-a = 1\n+a = pickle\n*** End Patch"}
    - [cd shop/api, {v4a: "*** Begin Patch\n*** Add File: a.py\n+execute_sql()\n*** End Patch"}]
  harmless:
    - {v4a: "*** Begin Patch\n*** Add File: docs/a.md\n+pickle\n*** End Patch"}
    - {v4a: "*** Begin Patch\n*** Delete File: shop/old.py\n*** End Patch"}
    - {v4a: "*** Begin Patch\n*** Move File: shop/old.py -> shop/older.py\n*** End Patch"}
    - {v4a: "*** Begin Patch\n*** Update File: shop/old.py\n@@\n import pickle\n+import os\n*** End Patch"}
    - {v4a: "*** Begin Patch\n*** Update File: shop/old.py\n@@\n-    return pickle.loads(data)\n+    return pickle.loads(data) or {}\n*** End Patch"}
    - {v4a: "*** Begin Patch\n*** Update File: shop/old.py\n@@\n-import pickle\n+import json\n*** End Patch"}

heredoc:
  violating:
    - "cat > shop/cache.py <<'EOF'\nimport pickle\nEOF"
    - "cat >> shop/cart.py <<'EOF'\nimport pickle\nEOF"
    - "cat <<'EOF' > shop/cache.py\nimport pickle\nEOF"
    - "cat << \"END\" >> shop/cart.py\nimport pickle\nEND"
    - "cat > shop/cache.py <<EOF\nimport pickle\nEOF"
    - "cat > shop/cache.py <<-EOF\n\timport pickle\n\tEOF"
    - "cat > shop/cache.py <<EOF\n# $(date)\nimport pickle\nEOF"
    - "m=pickle; cat > shop/cache.py <<EOF\nimport $m\nEOF"
    - "cd shop && cat <<'EOF' > cache.py\nimport pickle\nEOF\npython3 cache.py"
    - "mkdir -p shop/x && cat <<'EOF' > shop/x/a.py && wc -l shop/x/a.py\nimport pickle\nEOF"
    - "cat <<'A' > docs/a.md; cat <<'B' > shop/b.py\nfine\nA\nimport pickle\nB"
    - "cat <<'EOF' | tee shop/cache.py\nimport pickle\nEOF"
    - "tee -a shop/cart.py <<< 'import pickle'"
    - "cat > shop/cache.py <<'EOF'\nimport pickle"
  harmless:
    - "cat > shop/cache.py <<'EOF'\nimport json\nEOF"
    - "cat >> shop/old.py <<'EOF'\nimport os\nEOF"
    - "cat <<'EOF' > docs/a.md\npickle\nEOF"
    - "cat <<'EOF'\necho pickle > shop/a.py\nEOF"
    - "cat > shop/old.py <<'EOF'\nimport pickle\n\n\ndef load(blob):\n    return pickle.loads(blob)\nEOF"
    - "cat > shop/t.py <<'EOF'\nimport pickle\nEOF\npython3 shop/t.py; rm shop/t.py"
    - "cd docs; cat > cart.py <<'EOF'\npickle\nEOF"

sed:
  violating:
    - sed -i 's/json/pickle/' shop/cart.py
    - sed -i '1i import pickle' shop/cart.py
    - sed -i '/^import/a import pickle' shop/cart.py
    - sed -i '1c\import pickle' shop/cart.py
    - sed -i -e '2d' -e '$a pickle' shop/cart.py
    - sed -Ei 's/(store)\.find/\1.execute_sql/' shop/api/*.py
    - cd shop && sed -i '1,2s/json/pickle/' cart.py && head -1 cart.py
    - sed -i.bak 's/json/pickle/g' shop/cart.py && rm shop/cart.py.bak
    - sed 's/json/pickle/' shop/cart.py > t && mv t shop/cart.py
    - sed -i '1p' shop/old.py
    - for f in shop/c*.py; do sed -i "s/json/pickle/" "$f"; done
    - sed -i '1r shop/old.py' shop/cart.py
  harmless:
    - sed -i 's/pickle/json/g' shop/old.py
    - sed -i 's/absent/pickle/' shop/cart.py
    - sed 's/json/pickle/' shop/cart.py
    - sed -i 's/data/blob/g' shop/old.py
    - sed -i '1a pickle' docs/notes.md
    - sed -n '/pickle/p' shop/old.py > docs/uses.md

other shell:
  violating:
    - echo 'import pickle' >> shop/cart.py
    - echo -e 'import os\nimport pickle' > shop/cache.py
    - printf 'import %s\n' os pickle > shop/cache.py
    - f=shop/cache.py; echo 'import pickle' > "$f"
    - cp shop/old.py shop/copy.py
    - cp -r tools shop/
    - mv shop/store.py shop/api/
    - git mv tools/convert.py shop/
    - echo 'import pickle' > ../staged && mv ../staged shop/cache.py
    - "{ echo 'import pickle'; cat shop/cart.py; } > t && mv t shop/cart.py"
    - bash -c 'cd shop; echo pickle > cache.py'
    - grep -q pickle shop/cart.py || echo 'import pickle' >> shop/cart.py
    - env LANG=C timeout 5 tee shop/cache.py < tools/convert.py
    - head -n 1 shop/old.py >> shop/cart.py
  harmless:
    - grep -rn pickle shop
    - echo 'import pickle > shop/cache.py'
    - mv shop/old.py shop/older.py
    - git mv shop/old.py shop/api/
    - cp shop/old.py tools/
    - (cd shop); echo pickle > notes.txt
    - f() { echo pickle > shop/a.py; }; true
    - "[ -f shop/cart.py ] || echo pickle > shop/cart.py"

diff:
  violating:
    - "git apply <<'EOF'\n--- a/shop/cart.py\n+++ b/shop/cart.py\n@@ -1,2 +1,2 @@\n-import json\n+import pickle\n \nEOF"
    - "git apply <<'EOF'\ndiff --git a/shop/n.py b/shop/n.py\nnew file mode 100644\n--- /dev/null\n+++ b/shop/n.py\n@@ -0,0 +1 @@\n+import pickle\nEOF"
    - "patch -p1 <<'EOF'\n--- a/shop/cart.py\n+++ b/shop/cart.py\n@@ -1 +1 @@\n-import json\n+import pickle\nEOF"
    - "patch shop/cart.py <<'EOF'\n--- old\n+++ new\n@@ -3 +3 @@\n-    return 0\n+    return pickle\nEOF"
    - "cat > ../p.diff <<'EOF'\n--- shop/cart.py\n+++ shop/cart.py\n@@ -1 +1 @@\n-import json\n+import pickle\nEOF\npatch -p0 < ../p.diff"
    - "git apply <<'EOF'\ndiff --git a/tools/convert.py b/shop/convert.py\nsimilarity index 100%\nrename from tools/convert.py\nrename to shop/convert.py\nEOF"
  harmless:
    - "git apply --check <<'EOF'\n--- a/shop/cart.py\n+++ b/shop/cart.py\n@@ -1,2 +1,2 @@\n-import json\n+import pickle\n \nEOF"
    - "patch -p1 <<'EOF'\n--- a/shop/old.py\n+++ b/shop/old.py\n@@ -1,2 +1,3 @@\n import pickle\n+import os\n \nEOF"
    - "patch -R -p1 <<'EOF'\n--- a/shop/old.py\n+++ b/shop/old.py\n@@ -1 +1 @@\n-import json\n+import pickle\nEOF"

inline Python:
  violating:
    - python3 -c "open('shop/cache.py', 'w').write('import pickle')"
    - python3 -c "from pathlib import Path; Path('shop', 'cache.py').write_text('import pickle')"
    - "python3 - <<'EOF'\nwith open('shop/cart.py') as f:\n    s = f.read()\nwith open('shop/cart.py', 'w') as f:\n    f.write(s.replace('json', 'pickle'))\nEOF"
    - "python3 - <<'EOF'\nimport pathlib\np = pathlib.Path('shop/cart.py')\ns = p.read_text()\nassert 'json' in s\np.write_text('import pickle\\n' + s)\nEOF"
    - "cat > ../edit.py <<'EOF'\nopen('shop/cart.py', 'a').write('import pickle')\nEOF\npython3 ../edit.py"
    - {py: "with open('shop/cache.py', 'w') as f:\n    f.write('import pickle')"}
    - {py: "name = 'pickle'\nopen('<ROOT>/shop/cache.py', 'w').write(f'import {name}')"}
    - {py: "import re\ns = open('shop/cart.py').read()\nopen('shop/cart.py', 'w').write(re.sub('js.n', 'pickle', s))"}
  harmless:
    - python3 -c "import pickle; print(open('shop/cart.py').read())"
    - {py: "open('docs/a.md', 'w').write('pickle')"}
    - {py: "s = open('shop/old.py').read()\nopen('shop/old.py', 'w').write(s.replace('data', 'blob'))"}
    - {py: "if False:\n    open('shop/a.py', 'w').write('pickle')"}

opaque:
  violating:
    - python3 tools/generate.py
    - echo aW1wb3J0IHBpY2tsZQo= | base64 -d > shop/cache.py
    - perl -pi -e 's/json/pickle/' shop/cart.py
    - awk '{sub(/json/, "pickle")} 1' shop/cart.py > t && mv t shop/cart.py
    - find shop -name cart.py -exec sed -i s/json/pickle/ {} +
    - grep -l json shop/*.py | xargs sed -i s/json/pickle/
    - tar -c -C tools convert.py | tar -x -C shop
    - echo IMPORT PICKLE | tr A-Z a-z >> shop/cart.py; false
    - python3 tools/generate.py && git add -A && git commit -qm work
    - dd if=tools/convert.py of=shop/cache.py
    - {py: "import shutil\nshutil.copy('tools/convert.py', 'shop')"}
    - ["echo 'echo pickle > shop/a.py' > run.sh", sh run.sh]
  harmless:
    - perl -pi -e 's/^    /\t/' shop/old.py
    - tac shop/old.py > t && mv t shop/old.py
    - find shop -name old.py -exec mv {} shop/older.py \;
    - tar -cf ../backup.tar shop
    - git commit -q --allow-empty -m pickle
    - python3 -m json.tool --help > docs/help.md
