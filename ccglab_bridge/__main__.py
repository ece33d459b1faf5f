from ccglab_bridge.cli import main

main()
