# The C archive, which the PHP and Ruby packages are made from. Each of the three includes this.

C_TARGET := $(shell rustc -vV | sed -n 's/^host: //p')
C_WINDOWS := $(findstring windows,$(C_TARGET))
C_PACKAGE := waxmark-c-$(VERSION)-$(C_TARGET)
C_ARCHIVE := $(DIST)/$(C_PACKAGE).tar.gz

# $(call unpack,ARCHIVE,FOLDER) makes FOLDER the archive's one folder.
unpack = rm -rf $(2) && mkdir -p $(2) && tar -xzf $(1) -C $(2) --strip-components 1
# $(call c-prebuilt,FOLDER) gives an extension's package the header and the static library.
c-prebuilt = tar -xzf $(C_ARCHIVE) -C $(1) --strip-components 2 \
	$(C_PACKAGE)/include/waxmark.h $(C_PACKAGE)/lib/libwaxmark.a
