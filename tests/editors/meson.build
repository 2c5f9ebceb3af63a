# The test of the VS Code extension needs the network, and is vscode/run.
test_files += {'editors': files('test_editors.c') + editor_project}
