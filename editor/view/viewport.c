#include "editor/view/viewport.h"

#include "editor/view/effects.h"
#include "preview/framing.h"
#include "preview/subject.h"
#include "preview/vector.h"

#include <epoxy/gl.h>
#include <string.h>

/* What a software renderer can draw a few times a second. */
static const uint64_t SOFTWARE_TRIANGLES = 800000;
static const uint64_t SOFTWARE_SPLATS = 300000;
/* A picture waits this share of the last frame's time for its splats to be sorted: a slow renderer
 * is spared a second picture, and a fast one is not held up. */
static const double PATIENCE_PER_FRAME = 0.125;
/* At the first speed, crossing the world takes this long. */
static const double CROSSING_S = 16;
/* Stands for the frame before the first, after a rest. */
static const double FIRST_FRAME_S = 1.0 / 60;
/* While only streaming changes the picture, it is drawn no more often than this: on a slow
 * renderer, drawing every step would leave few frames for the streaming itself. */
static const double REST_PER_DRAW = 2;
static const double NOTICEABLE_FOG = 0.5;

struct _CellarViewport {
    GtkGLArea parent_instance;
    CellarWorkspace *workspace;
    CellarViewpoint *viewpoint;
    CellarSession *session; /* While it streams. */
    cellar_renderer *renderer;
    cellar_picker *picker;
    GError *draw_error;
    cellar_shot shot;
    cellar_effects effects;
    guint tick_id;
    gint64 last_tick_us; /* 0 after a rest. */
    bool wants_step;
    bool wants_framing;
    bool is_page_new;
    const cellar_camera *start; /* Takes the place of the next framing. */
    bool needs_draw;            /* The user changed the picture. */
    bool has_streamed;          /* Streaming may have. */
    bool just_drew;
    double frame_s;
    double since_draw_s;
    uint64_t frames_drawn;
};

G_DEFINE_FINAL_TYPE(CellarViewport, cellar_viewport, GTK_TYPE_GL_AREA)

enum { SIGNAL_STEP, SIGNAL_MARK, SIGNAL_COUNT };
static guint signals[SIGNAL_COUNT];

static bool has_context(CellarViewport *self) {
    return gtk_widget_get_realized(GTK_WIDGET(self)) &&
           gtk_gl_area_get_error(GTK_GL_AREA(self)) == NULL;
}

static void end_gl(CellarViewport *self) {
    if (self->renderer != NULL && has_context(self)) {
        gtk_gl_area_make_current(GTK_GL_AREA(self));
        cellar_session_release_gl(self->session);
        g_clear_pointer(&self->picker, cellar_picker_free);
        g_clear_pointer(&self->renderer, cellar_renderer_free);
    }
}

static void give_up_gl(CellarViewport *self, const char *cause, bool can_retry) {
    end_gl(self);
    cellar_session_give_up_gl(self->session, cause, can_retry);
}

/* Makes the context current, with a renderer in it. */
static bool begin_gl(CellarViewport *self) {
    if (cellar_session_get_gl_trouble(self->session) != NULL) {
        return false;
    }
    const GError *context_error = gtk_gl_area_get_error(GTK_GL_AREA(self));
    if (context_error != NULL) {
        give_up_gl(self, context_error->message, false);
        return false;
    }
    g_autoptr(GError) draw_error = g_steal_pointer(&self->draw_error);
    if (draw_error != NULL) {
        give_up_gl(self, draw_error->message, true);
        return false;
    }
    gtk_gl_area_make_current(GTK_GL_AREA(self));
    if (self->renderer != NULL) {
        return true;
    }

    g_autoptr(GError) error = NULL;
    const bool software = cellar_gl_is_software();
    self->renderer =
        cellar_renderer_new(software ? CELLAR_QUALITY_FAST : CELLAR_QUALITY_FULL, &error);
    if (self->renderer == NULL) {
        give_up_gl(self, error->message, false);
        return false;
    }
    self->picker = cellar_picker_new();
    self->needs_draw = true;
    if (software) {
        cellar_session_suggest_budgets(self->session, SOFTWARE_TRIANGLES, SOFTWARE_SPLATS);
    }
    return true;
}

static void measure(CellarViewport *self) {
    GtkWidget *widget = GTK_WIDGET(self);
    self->shot.width = gtk_widget_get_width(widget) * gtk_widget_get_scale_factor(widget);
    self->shot.height = gtk_widget_get_height(widget) * gtk_widget_get_scale_factor(widget);
    self->shot.line_width_px = gtk_widget_get_scale_factor(widget);
}

static void frame_world(CellarViewport *self) {
    const cellar_world_info info = cellar_subject_describe(cellar_session_get_world(self->session));
    cellar_viewpoint_stop_walking(self->viewpoint);
    cellar_viewpoint_set_speed(self->viewpoint, 2 * cellar_bounds_radius_m(&info) / CROSSING_S);

    cellar_camera camera = cellar_viewpoint_get_camera(self->viewpoint);
    cellar_camera_frame(&camera, cellar_session_get_world(self->session), NULL,
                        (double)self->shot.width / self->shot.height);
    camera = self->start != NULL ? *self->start : camera;
    double center[3];
    cellar_bounds_center(&info, center);
    cellar_viewpoint_set_focus_m(self->viewpoint, cellar_dvec_distance(camera.position, center));
    cellar_viewpoint_jump(self->viewpoint, &camera);
    self->start = NULL;
    self->wants_framing = false;
}

static double take_elapsed_s(CellarViewport *self) {
    const gint64 now_us = g_get_monotonic_time();
    double elapsed_s = FIRST_FRAME_S;
    if (self->last_tick_us != 0) {
        elapsed_s = (double)(now_us - self->last_tick_us) / G_USEC_PER_SEC;
    }
    self->last_tick_us = now_us;

    if (self->just_drew) {
        self->frame_s = elapsed_s;
        self->since_draw_s = 0;
    } else {
        self->since_draw_s += elapsed_s;
    }
    self->just_drew = false;
    return elapsed_s;
}

static void move_and_stream(CellarViewport *self, double elapsed_s) {
    if (self->wants_framing) {
        frame_world(self);
    }
    g_signal_emit(self, signals[SIGNAL_STEP], 0, elapsed_s);

    self->shot.camera = cellar_viewpoint_get_camera(self->viewpoint);
    const uint32_t pose_flags =
        cellar_viewpoint_take_jump(self->viewpoint) ? CELLAR_POSE_TELEPORT : 0;
    g_autoptr(CellarSession) session = g_object_ref(self->session);
    cellar_session_advance(session, &self->shot, pose_flags, elapsed_s,
                           cellar_session_get_update_budget_ms(session));
}

/* Asks for a draw if one is due, and says whether more frames are needed. */
static bool schedule_draw(CellarViewport *self, const cellar_world *world,
                          uint64_t earlier_revision) {
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(world, &stats);
    if (cellar_world_draws(world)->revision != earlier_revision || stats.blobs_pending > 0 ||
        cellar_renderer_has_newer_order(self->renderer)) {
        self->has_streamed = true;
    }

    const bool has_rested = stats.settled || self->since_draw_s >= REST_PER_DRAW * self->frame_s;
    const bool is_wanted = self->needs_draw || cellar_session_has_undrawn_generation(self->session);
    /* One more picture of the old generation would only hold up the new. */
    const bool shows_streaming = self->has_streamed && has_rested && !stats.reloading;
    if (is_wanted || shows_streaming) {
        self->needs_draw = false;
        self->has_streamed = false;
        gtk_gl_area_queue_render(GTK_GL_AREA(self));
        return true;
    }
    return !stats.settled || cellar_renderer_lags(self->renderer);
}

static bool is_settled(const cellar_world *world) {
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(world, &stats);
    return stats.settled;
}

static bool step(CellarViewport *self) {
    if (self->session == NULL) {
        return false;
    }
    /* Laying out the whole page is work enough for one frame. */
    if (self->is_page_new) {
        self->is_page_new = false;
        return true;
    }

    const bool can_draw = begin_gl(self);
    measure(self);
    if (self->shot.width == 0 || self->shot.height == 0) {
        return true;
    }

    const cellar_world *world = cellar_session_get_world(self->session);
    const uint64_t revision = cellar_world_draws(world)->revision;
    if (self->just_drew || !can_draw) {
        cellar_session_mark_drawn(self->session);
    }

    const double elapsed_s = take_elapsed_s(self);
    move_and_stream(self, elapsed_s);
    if (self->session == NULL) {
        return false;
    }
    if (!can_draw) {
        return !is_settled(world) || cellar_session_has_undrawn_generation(self->session);
    }
    self->has_streamed |= cellar_effects_advance(&self->effects, world, elapsed_s, &self->shot);
    return schedule_draw(self, world, revision);
}

static gboolean on_tick(GtkWidget *widget, GdkFrameClock *clock G_GNUC_UNUSED,
                        gpointer data G_GNUC_UNUSED) {
    CellarViewport *self = CELLAR_VIEWPORT(widget);
    self->wants_step = false;
    if (step(self) || (self->wants_step && self->session != NULL)) {
        return G_SOURCE_CONTINUE;
    }
    self->tick_id = 0;
    self->last_tick_us = 0;
    return G_SOURCE_REMOVE;
}

void cellar_viewport_wake(CellarViewport *self) {
    self->wants_step = true;
    if (self->tick_id == 0 && self->session != NULL) {
        self->tick_id = gtk_widget_add_tick_callback(GTK_WIDGET(self), on_tick, NULL, NULL);
    }
}

void cellar_viewport_redraw(CellarViewport *self) {
    self->needs_draw = true;
    cellar_viewport_wake(self);
}

static gboolean cellar_viewport_render(GtkGLArea *area, GdkGLContext *context G_GNUC_UNUSED) {
    CellarViewport *self = CELLAR_VIEWPORT(area);
    if (self->renderer == NULL || self->wants_framing) {
        glClearColor(0, 0, 0, 0);
        glClear(GL_COLOR_BUFFER_BIT);
        return TRUE;
    }

    GLint window_framebuffer = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &window_framebuffer);
    measure(self);
    cellar_picker_warm_up(self->picker, cellar_session_get_world(self->session));

    g_autoptr(cellar_marks) marks = cellar_marks_new();
    g_signal_emit(self, signals[SIGNAL_MARK], 0, marks);
    cellar_shot shot = self->shot;
    shot.marks = marks;
    shot.may_lag = true;
    shot.patience_s = self->frame_s * PATIENCE_PER_FRAME;
    shot.colliders = cellar_session_get_colliders(self->session);

    g_autoptr(GError) error = NULL;
    if (cellar_renderer_draw(self->renderer, cellar_session_get_world(self->session), &shot,
                             &error)) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)window_framebuffer);
        glBlitFramebuffer(0, 0, shot.width, shot.height, 0, 0, shot.width, shot.height,
                          GL_COLOR_BUFFER_BIT, GL_NEAREST);
        if (cellar_renderer_lags(self->renderer)) {
            cellar_viewport_wake(self);
        }
    } else if (self->draw_error == NULL) {
        /* Widgets must not change while they are being drawn, so the next tick reports it. */
        self->draw_error = g_steal_pointer(&error);
        cellar_viewport_wake(self);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)window_framebuffer);
    self->just_drew = true;
    self->frames_drawn++;
    return TRUE;
}

/* The picture's height decides how much detail is needed. */
static void cellar_viewport_resize(GtkGLArea *area, int width G_GNUC_UNUSED,
                                   int height G_GNUC_UNUSED) {
    cellar_viewport_wake(CELLAR_VIEWPORT(area));
}

static void follow_session(CellarViewport *self) {
    const bool streaming = cellar_workspace_get_world(self->workspace) != NULL;
    end_gl(self);
    g_clear_error(&self->draw_error);
    CellarSession *session = streaming ? cellar_workspace_get_session(self->workspace) : NULL;
    g_set_object(&self->session, session);
    self->is_page_new = true;

    self->effects.generation = 0;
    self->shot.look =
        (cellar_look){.overlay = self->shot.look.overlay, .guides = self->shot.look.guides};
    cellar_viewport_frame_world(self);
}

CellarViewport *cellar_viewport_new(CellarWorkspace *workspace) {
    CellarViewport *self = g_object_new(CELLAR_TYPE_VIEWPORT, NULL);
    self->workspace = g_object_ref(workspace);
    self->viewpoint = cellar_workspace_get_viewpoint(workspace);

    const GConnectFlags swapped = G_CONNECT_SWAPPED;
    g_signal_connect_object(workspace, "state-changed", G_CALLBACK(follow_session), self, swapped);
    g_signal_connect_object(workspace, "woken", G_CALLBACK(cellar_viewport_wake), self, swapped);
    g_signal_connect_object(self->viewpoint, "moved", G_CALLBACK(cellar_viewport_redraw), self,
                            swapped);
    return self;
}

CellarWorkspace *cellar_viewport_get_workspace(CellarViewport *self) {
    return self->workspace;
}

void cellar_viewport_set_overlay(CellarViewport *self, cellar_overlay overlay) {
    self->shot.look.overlay = overlay;
    cellar_viewport_redraw(self);
}

void cellar_viewport_show_guide(CellarViewport *self, cellar_guide guide, bool shown) {
    self->shot.look.guides &= ~(uint32_t)guide;
    self->shot.look.guides |= shown ? guide : 0;
    cellar_viewport_redraw(self);
}

void cellar_viewport_allow_fog(CellarViewport *self, bool allowed) {
    self->effects.has_fog = allowed;
    cellar_viewport_wake(self);
}

void cellar_viewport_allow_flash(CellarViewport *self, bool allowed) {
    self->effects.has_flash = allowed;
}

void cellar_viewport_displace(CellarViewport *self, uint64_t entity, const double change[12]) {
    cellar_look *look = &self->shot.look;
    look->displaced_entity = change != NULL ? entity : 0;
    if (change != NULL) {
        memcpy(look->displacement, change, sizeof(look->displacement));
    }
    cellar_viewport_redraw(self);
}

void cellar_viewport_frame_world(CellarViewport *self) {
    self->wants_framing = true;
    cellar_viewport_wake(self);
}

void cellar_viewport_start_at(CellarViewport *self, const cellar_camera *camera) {
    self->start = camera;
}

cellar_viewport_status cellar_viewport_get_status(CellarViewport *self) {
    return (cellar_viewport_status){
        .camera = cellar_viewpoint_get_camera(self->viewpoint),
        .overlay = self->shot.look.overlay,
        .guides = self->shot.look.guides,
        .speed_m_per_s = cellar_viewpoint_get_speed(self->viewpoint),
        .frames_drawn = self->frames_drawn,
        .is_foggy = self->shot.look.fog.strength > NOTICEABLE_FOG,
        .is_flashing = self->shot.look.flash > 0,
        .idle = self->tick_id == 0,
    };
}

bool cellar_viewport_cast(CellarViewport *self, const double origin[3], const double direction[3],
                          cellar_hit *out) {
    if (self->session == NULL || self->renderer == NULL || !has_context(self)) {
        return false;
    }
    gtk_gl_area_make_current(GTK_GL_AREA(self));
    const cellar_world *world = cellar_session_get_world(self->session);
    return cellar_picker_cast(self->picker, world, origin, direction, out);
}

bool cellar_viewport_pick(CellarViewport *self, double x, double y, cellar_hit *out) {
    const double width = gtk_widget_get_width(GTK_WIDGET(self));
    const double height = gtk_widget_get_height(GTK_WIDGET(self));
    if (width == 0 || height == 0) {
        return false;
    }
    const cellar_camera camera = cellar_viewpoint_get_camera(self->viewpoint);
    double direction[3];
    cellar_camera_ray(&camera, width / height, x / width, y / height, direction);
    return cellar_viewport_cast(self, camera.position, direction, out);
}

static void cellar_viewport_unrealize(GtkWidget *widget) {
    end_gl(CELLAR_VIEWPORT(widget));
    GTK_WIDGET_CLASS(cellar_viewport_parent_class)->unrealize(widget);
}

static void cellar_viewport_dispose(GObject *object) {
    CellarViewport *self = CELLAR_VIEWPORT(object);
    g_clear_error(&self->draw_error);
    g_clear_object(&self->session);
    g_clear_object(&self->workspace);
    G_OBJECT_CLASS(cellar_viewport_parent_class)->dispose(object);
}

static void cellar_viewport_class_init(CellarViewportClass *class) {
    G_OBJECT_CLASS(class)->dispose = cellar_viewport_dispose;
    GTK_WIDGET_CLASS(class)->unrealize = cellar_viewport_unrealize;
    GTK_GL_AREA_CLASS(class)->render = cellar_viewport_render;
    GTK_GL_AREA_CLASS(class)->resize = cellar_viewport_resize;

    const GType type = CELLAR_TYPE_VIEWPORT;
    signals[SIGNAL_STEP] = g_signal_new("step", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                        G_TYPE_NONE, 1, G_TYPE_DOUBLE);
    signals[SIGNAL_MARK] = g_signal_new("mark", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                        G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void cellar_viewport_init(CellarViewport *self) {
    GtkGLArea *area = GTK_GL_AREA(self);
#if GTK_CHECK_VERSION(4, 12, 0)
    /* Newer releases would choose OpenGL ES. As a property, this is allowed by our version pin. */
    g_object_set(area, "allowed-apis", GDK_GL_API_GL, NULL);
#endif
    gtk_gl_area_set_required_version(area, 3, 3);
    gtk_gl_area_set_auto_render(area, FALSE);
    gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);

    self->shot =
        (cellar_shot){.camera = CELLAR_CAMERA_DEFAULT, .look.overlay = CELLAR_OVERLAY_BOXES};
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, "The world",
                                   -1);
}
