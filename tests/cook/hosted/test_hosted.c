/* From authored files, through a cook, to what a game is given by cellar.h. */
#include "tests/cook/hosted/sight.h"

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    add_entity_tests();
    add_kept_tests();
    add_surface_tests();
    return g_test_run();
}
