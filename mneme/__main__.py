from mneme.cli.main import main

raise SystemExit(main())
