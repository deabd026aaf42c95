#include "preview/render/headless.h"

#include "preview/error.h"

#include <epoxy/egl.h>
#include <stdbool.h>

enum { MAX_DEVICES = 16 };

struct cellar_headless {
    EGLDisplay display;
    EGLContext context;
};

static bool try_display(cellar_headless *headless, EGLDisplay display) {
    static const EGLint CONFIG[] = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE,
    };
    static const EGLint CONTEXT[] = {
        EGL_CONTEXT_MAJOR_VERSION,
        3,
        EGL_CONTEXT_MINOR_VERSION,
        3,
        EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_NONE,
    };

    EGLConfig config = NULL;
    EGLint config_count = 0;
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL) ||
        !eglBindAPI(EGL_OPENGL_API) ||
        !eglChooseConfig(display, CONFIG, &config, 1, &config_count) || config_count == 0) {
        return false;
    }

    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, CONTEXT);
    if (context == EGL_NO_CONTEXT) {
        return false;
    }
    if (!eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        eglDestroyContext(display, context);
        return false;
    }
    *headless = (cellar_headless){display, context};
    return true;
}

static bool try_surfaceless(cellar_headless *headless) {
    return epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless") &&
           try_display(headless, eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA,
                                                          EGL_DEFAULT_DISPLAY, NULL));
}

/* Drivers other than Mesa's offer their devices instead. */
static bool try_devices(cellar_headless *headless) {
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device") ||
        !eglQueryDevicesEXT(MAX_DEVICES, devices, &count)) {
        return false;
    }

    for (EGLint i = 0; i < count; i++) {
        EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
        if (try_display(headless, display)) {
            return true;
        }
    }
    return false;
}

cellar_headless *cellar_headless_open(GError **error) {
    g_autofree cellar_headless *headless = g_new0(cellar_headless, 1);
    if (!epoxy_has_egl() || !(try_surfaceless(headless) || try_devices(headless))) {
        g_set_error_literal(error, CELLAR_PREVIEW_ERROR, CELLAR_PREVIEW_ERROR_GL,
                            "EGL offers no OpenGL 3.3 to draw with; install a driver (on Debian "
                            "and Ubuntu: libegl1, libegl-mesa0 and libgl1-mesa-dri)");
        return NULL;
    }
    return g_steal_pointer(&headless);
}

/* The display is shared by the process, and so is not terminated. */
void cellar_headless_close(cellar_headless *headless) {
    eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(headless->display, headless->context);
    g_free(headless);
}
