from relshot.cli.main import main

raise SystemExit(main())
