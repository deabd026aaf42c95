install_data('completion.bash',
  rename: 'cellar',
  install_dir: get_option('datadir') / 'bash-completion/completions',
)

# The build runs the programs, and a sanitized one cannot start under every kernel.
if meson.can_run_host_binaries() and get_option('b_sanitize') == 'none'
  man_pages = custom_target('man-pages',
    output: 'man1',
    command: [python, files('write_man_pages.py'), '@OUTPUT@', installed_programs],
    install: true,
    install_dir: get_option('mandir'),
  )
endif
