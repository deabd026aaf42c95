test('audit',
  executable('test_audit', 'test_audit.c', 'hamlet.c',
    dependencies: [support_dep, audit_dep, stb_dep],
  ),
  kwargs: test_options,
  depends: cellar_program,
)

test('audit-safe-speed',
  executable('test_safe_speed', 'test_safe_speed.c', 'wander.c',
    link_with: simulation_lib,
    dependencies: [support_dep, audit_dep],
  ),
  kwargs: test_options,
)
