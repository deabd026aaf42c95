# Messages and CSV stand alone, because routes need them without a world.
table_deps = [glib_dep, formats_dep, cc.find_library('csv', has_headers: 'csv.h')]

table_dep = declare_dependency(
  link_with: static_library('cellar-table',
    'number.c', 'records.c', 'report.c', 'route_table.c', 'suggest.c', 'table.c',
    'table_header.c', 'text.c',
    c_args: strict_args,
    dependencies: table_deps,
  ),
  dependencies: table_deps,
)

world_dep = declare_dependency(
  link_with: static_library('cellar-world',
    'asset_kind.c', 'identity.c', 'json_fields.c', 'json_lines.c', 'needs.c', 'pattern.c',
    'placements.c', 'pose.c', 'source_path.c', 'world.c', 'world_assets.c', 'world_layers.c',
    'world_terrain.c',
    'cooked_folders.c', 'unsaved.c',
    'edit/authored.c', 'edit/edits.c', 'edit/files.c', 'edit/history.c', 'edit/newcomers.c',
    'edit/rewrite_assets.c', 'edit/rewrite_placements.c', 'edit/row.c', 'edit/row_text.c',
    'edit/save.c',
    c_args: strict_args,
    dependencies: [table_dep, jansson_dep],
  ),
  dependencies: [table_dep, jansson_dep],
)

install_data('world.schema.json', install_dir: get_option('datadir') / 'cellar')
