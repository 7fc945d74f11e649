# A rule can change through any file, so both hooks look at the whole project.
- id: specmine
  name: specmine check
  description: Fail when the code's behaviour has left its specs. Installs a release of specmine, or builds it.
  entry: tools/pre-commit-hook
  language: script
  pass_filenames: false
  always_run: true
- id: specmine-system
  name: specmine check
  description: The same, with the specmine that is on the PATH.
  entry: specmine check
  language: system
  pass_filenames: false
  always_run: true
