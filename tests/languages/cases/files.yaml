- name: Ruby under other names
  forbid: httparty
  writes: {Rakefile: &ruby "require 'httparty'\n", config.ru: *ruby, a.thor: *ruby, Guardfile: *ruby, a.gemspec: *ruby, Gemfile: *ruby, a.json.jbuilder: "json.a HTTParty.get(b)\n"}
  finds: ["Rakefile:1", "config.ru:1", "a.thor:1", "Guardfile:1", "a.gemspec:1", "Gemfile:1", "a.json.jbuilder:1"]
- name: code with no reader, and a sort that is not known
  forbid: requests
  writes: {a.haml: a, a.jsp: a, a.cshtml: a, a.twig: a, a.mdx: a, a.py.j2: a, a.unheard: a, bin/a: "#!/usr/bin/perl\n", bin/b: "#!/usr/bin/env tclsh\n"}
  finds: []
  unread: [a.haml, a.jsp, a.cshtml, a.twig, a.mdx, a.py.j2, a.unheard, bin/a, bin/b]
- name: what is known to hold no code
  forbid: requests
  writes: {a.md: &text "import requests\n", a.yml: *text, a.css: *text, a.sql: *text, LICENSE: *text, LICENSE.MIT: *text, .gitignore: *text, .env.local: *text, Dockerfile.prod: *text, nginx.conf.example: *text, man/a.1: *text, uv.lock: *text, bin/a: "#!/bin/sh\n"}
  finds: []
- name: ERB
  forbid: Billing
  files: {app/models/billing/invoice.rb: ""}
  writes:
    app/views/a.html.erb: "<h1>Billing::Invoice</h1>\n<%# Billing::Invoice %>\n<% # Billing::Invoice %><%% Billing::Invoice %>\n<% if a -%>\n<%= Billing::Invoice.count %>\n<% end %>\n"
  finds: ["app/views/a.html.erb:5"]
- name: a waiver in ERB
  call: raw
  writes: {a.erb: "<%# mneme: allow ADR-1 it is ours %>\n<%= raw(a) %>\n<%= raw(b) %>\n"}
  finds: ["a.erb:3"]
- name: Blade
  call: env
  writes:
    a.blade.php: |
      <p>env('A') {{-- {{ env('A') }} --}} @{{ env('A') }} me@env('a')</p>
      <p>{{ env('A') }}</p>
      {!! env('A') !!}
      @if (env('A') === ')')
      @foreach(env('A') as $key => $value)
      <x-alert :title="env('A')" class="env(a)" />
      @php $a = env('A'); @endphp
      <?php env('A') ?>
      @endforeach @endif @env('local') @endenv
  finds: ["a.blade.php:2", "a.blade.php:3", "a.blade.php:4", "a.blade.php:5", "a.blade.php:6", "a.blade.php:7", "a.blade.php:8"]
- name: what Blade imports
  forbid: App\Models
  writes: {a.blade.php: "<p>\n@use('App\\Models\\User')\n", b.blade.php: "{{ \\App\\Models\\User::count() }}\n", c.blade.php: "@inject('u', 'App\\Models\\User')\n"}
  finds: ["a.blade.php:2", "b.blade.php:1", "c.blade.php:1"]
- name: what looks like the call in a template is not called checked
  call: eval
  writes:
    a.vue: "<template><p @click=\"eval(a)\" /></template>\n"
    b.svelte: "<script>eval(a)</script>\n<p>{eval(a)}</p>\n"
    c.vue: "<template><p>eval <!-- eval(a) --></p></template>\n"
    a.html: "<script>eval(a)</script>\n"
    b.html: "<p onclick=\"eval(a)\">\n"
    c.html: "<p>Never eval(a).</p>\n<script type=\"module\">eval(a)</script>\n"
  finds: ["b.svelte:1", "c.html:2"]
  unread: [a.vue, b.svelte, a.html, b.html]
- name: lines that end in a carriage return alone
  forbid: psycopg2
  writes: {requirements.txt: "# pins\rflask==2.0\rpsycopg2==2.9\r", a.py: "# a\rimport psycopg2\r", b.py: "a = '\r'\nb = 1\nimport psycopg2\n"}
  finds: ["requirements.txt:3", "a.py:2", "b.py:3"]
- name: spellings of the type checker's guard
  forbid: {value: pandas, type_imports: allow}
  writes:
    a.py: "if TYPE_CHECKING is True:\n    import pandas\nif a and typing.TYPE_CHECKING:\n    import pandas\nif MYPY or False:\n    import pandas\n"
    b.py: "if TYPE_CHECKING is False:\n    pass\nelse:\n    import pandas\nif TYPE_CHECKING is not False:\n    import pandas\n"
    c.py: "if TYPE_CHECKING or a:\n    import pandas\n"
    d.py: "if TYPE_CHECKING is False:\n    import pandas\n"
    e.py: "if TYPE_CHECKING:\n    pass\nelse:\n    import pandas\n"
  finds: ["c.py:2", "d.py:2", "e.py:4"]
- name: what looks like an import in a template is not called checked
  forbid: moment
  writes: {a.vue: "<template><p :a=\"require('moment')\" /></template>\n", a.html: "<script>import('moment')</script>\n", b.html: "<p>One moment</p>\n"}
  finds: []
  unread: [a.vue, a.html]
- name: an install in an instruction that has comments and blank lines, or is a list
  forbid: requests
  writes:
    Dockerfile: "FROM python\nRUN pip install \\\n  flask \\\n  # The client.\n\n  requests\n# RUN echo \\\nRUN [\"pip\", \"install\", \"requests\"]\nRUN echo \\\n  pip install requests\n"
    a.sh: "\"$PYTHON\" -m pip install requests\n"
  finds: ["Dockerfile:6", "Dockerfile:8", "a.sh:1"]
