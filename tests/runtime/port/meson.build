test('runtime-port',
  executable('test_port', 'test_port.c', 'stand.c', '../town.c', '../sources/plains.c',
    dependencies: [support_dep, port_client_dep],
  ),
  kwargs: test_options,
  depends: cellar_program,
)

test('runtime-port-messages',
  executable('test_port_messages', 'test_port_messages.c',
    dependencies: [format_fixtures_dep, port_client_dep],
  ),
  kwargs: test_options,
)
