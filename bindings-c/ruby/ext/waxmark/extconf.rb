# frozen_string_literal: true

require "mkmf"

$INCFLAGS << " -I$(srcdir)/prebuilt"
$LOCAL_LIBS << " $(srcdir)/prebuilt/libwaxmark.a -lpthread -ldl -lm"
$CFLAGS << " -fvisibility=hidden"
# Rust's symbols stay inside the extension, where they cannot clash with another gem's.
$LDFLAGS << " -Wl,--exclude-libs,ALL -Wl,--gc-sections" if RUBY_PLATFORM.include?("linux")
create_makefile("waxmark/native")
