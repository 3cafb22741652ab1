from licencegate.cli import run

run()
