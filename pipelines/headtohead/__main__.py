from headtohead.cli.app import main

main()
