# The test of the VS Code extension needs the network, and is vscode/run.
test_files += {'editors': files('test_editors.c') + editor_project}
test_files += {'editors-ci-examples': files('test_ci_examples.c', '../revision/history.c')}
