from sysselect.cli.main import main

main()
