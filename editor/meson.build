if not get_option('editor')
  subdir_done()
endif

toolkit_dep = declare_dependency(
  dependencies: [dependency('gtk4', version: '>=4.6', include_type: 'system'),
                 dependency('libadwaita-1', version: '>=1.1', include_type: 'system')],
  compile_args: ['-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_6',
                 '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_6',
                 '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_1',
                 '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_1'],
)
editor_deps = [preview_dep, options_dep, jansson_dep, toolkit_dep]

editor_resources = gnome.compile_resources('editor_resources', 'ui/editor.gresource.xml',
  source_dir: 'ui',
  c_name: 'cellar_editor',
)

# Linked whole, since nothing names the resources: they register themselves.
editor_dep = declare_dependency(
  link_whole: static_library('cellar-editor',
    'about.c',
    'application.c',
    'asset_finder.c',
    'assets_panel.c',
    'camera_controller.c',
    'cook_process.c',
    'cook_status.c',
    'dossier.c',
    'dossier_section.c',
    'effects.c',
    'footing.c',
    'departure.c',
    'figures_panel.c',
    'inspector.c',
    'layer_row.c',
    'layers_panel.c',
    'legend.c',
    'listing.c',
    'locations.c',
    'message_list.c',
    'panel.c',
    'parts.c',
    'preferences.c',
    'pruning.c',
    'quantity.c',
    'sample.c',
    'search_list.c',
    'selection.c',
    'selector.c',
    'session.c',
    'shortcuts.c',
    'steering.c',
    'usage.c',
    'view_controls.c',
    'viewpoint.c',
    'viewport.c',
    'warnings_button.c',
    'welcome_page.c',
    'window.c',
    'workspace.c',
    'world_name.c',
    'world_page.c',
    editor_resources,
    c_args: strict_args,
    dependencies: editor_deps,
  ),
  dependencies: editor_deps,
)

editor_program = executable('cellar-editor', 'main.c',
  c_args: strict_args,
  dependencies: editor_dep,
  install: true,
  install_rpath: program_rpath,
)
