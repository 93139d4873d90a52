from hoptrail.cli.app import main

main()
