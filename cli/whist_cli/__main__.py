from whist_cli.main import main

main()
