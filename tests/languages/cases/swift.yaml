- name: imports with attributes and conditions
  forbid: UIKit
  writes: {A.swift: "@preconcurrency import UIKit\nimport UIKitExtras\n", B.swift: "#if canImport(UIKit)\npublic import UIKit.UIView\n#endif\n"}
  finds: ["A.swift:1", "B.swift:2"]
- name: a path names a target
  forbid: [Kit/Sources/Store, Kit/net]
  files:
    Kit/Package.swift: "let p = Package(targets: [.target(name: \"Network\", dependencies: [.target(name: \"Store\")], path: \"net\")])\n"
    Kit/net/A.swift: ""
    Kit/Sources/Store/A.swift: ""
  writes: {App/A.swift: "import Store\nimport Network\nimport Foundation\n"}
  finds: ["App/A.swift:1", "App/A.swift:2"]
- {name: calls, call: print, writes: {A.swift: "print(1)\nSwift.print(2)\npage.print()\n"}, finds: ["A.swift:1", "A.swift:2"]}
- {name: the imports of a manifest that has no reader, forbid: UIKit, writes: {Package.swift: "import UIKit\n"}, finds: ["Package.swift:1"], unread: [Package.swift]}
