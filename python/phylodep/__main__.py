from phylodep.cli import main

raise SystemExit(main())
