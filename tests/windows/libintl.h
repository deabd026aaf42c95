/* GLib cannot be built without gettext. The tests need no translations, so this gives none. */
#ifndef CELLAR_TESTS_WINDOWS_LIBINTL_H
#define CELLAR_TESTS_WINDOWS_LIBINTL_H

#define gettext(text) ((char *)(text))
#define dgettext(domain, text) gettext(text)
#define dcgettext(domain, text, category) gettext(text)
#define dngettext(domain, one, many, count) ngettext(one, many, count)
#define textdomain(domain) gettext("messages")
#define bindtextdomain(domain, folder) gettext(folder)

/* A function, because GLib's set-up looks for it. */
char *ngettext(const char *one, const char *many, unsigned long count);

#endif
