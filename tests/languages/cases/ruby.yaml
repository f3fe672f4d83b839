- name: a feature and its constant are one name
  forbid: net/http
  writes: {a.rb: "require 'net/http'\nNet::HTTP.get(a)\n", b.rb: "x = 1\n::Net::HTTP::Get.new\n", c.rb: "require 'net/https_x'\n# Net::HTTP\nfoo.require 'net/http'\n", d.rake: "autoload :H, \"net/http\"\n"}
  finds: ["a.rb:1", "b.rb:2", "d.rake:1"]
- name: constants that Rails loads
  forbid: [app/controllers, extras]
  files: &rails
    app/controllers/admin/users_controller.rb: ""
    app/models/admin/user.rb: ""
    app/models/moment.rb: ""
    extras/sponge.rb: ""
    config/application.rb: "config.autoload_paths.push(\n  \"#{root}/extras\",\n)\n"
  writes:
    app/models/a.rb: "module Admin\n  User.first\n  UsersController::LIMIT\nend\n"
    app/models/b.rb: "require_relative '../controllers/admin/users_controller'\n"
    app/models/c.rb: "Sponge.new\n"
  finds: ["app/models/a.rb:3", "app/models/b.rb:1", "app/models/c.rb:1"]
- {name: a rule names a constant, forbid: "Admin::User", files: *rails, writes: {app/jobs/a.rb: "class Admin::Job\n  User.first\nend\n"}, finds: ["app/jobs/a.rb:2"]}
- {name: a model named as a package, forbid: moment, files: *rails, writes: {app/jobs/a.rb: "Moment.first\n", b.rb: "class Moment; end\n"}, finds: []}
- {name: an allow-list, forbid: {value: "*", include_paths: [lib/**]}, files: {lib/own.rb: ""}, writes: {lib/a.rb: "require 'json'\nrequire 'own'\nrequire 'rack'\nString.new\n"}, finds: ["lib/a.rb:3"]}
- {name: calls, call: Time.now, writes: {a.rb: "Time.now\n::Time.now.utc\nTime.zone.now\nclock.now\n"}, finds: ["a.rb:1", "a.rb:2"]}
- {name: a call with no brackets, call: exit, writes: {a.rb: "exit\nexit 1\nKernel.exit\nexit if a\ndoor.exit\n"}, finds: ["a.rb:1", "a.rb:2", "a.rb:3", "a.rb:4"]}
- {name: a bang is part of a method's name, call: exit!, writes: {a.rb: "exit! 1\nexit 1\n"}, finds: ["a.rb:1"]}
- name: a further constant of a forbidden folder is new
  forbid: app/controllers
  files: {app/controllers/a_c.rb: "", app/controllers/b_c.rb: "", app/models/m.rb: "AC.x\n"}
  writes: {app/models/m.rb: "AC.x\nAC.y\nBC.y\n"}
  finds: ["app/models/m.rb:3"]
