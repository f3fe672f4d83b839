from mneme.cli.main import start

start()
