# frozen_string_literal: true

# `make dist-ruby` builds this in a folder that also has VERSION and the prebuilt C library.
Gem::Specification.new do |spec|
  spec.name = "waxmark"
  spec.version = File.read(File.join(__dir__, "VERSION")).strip
  spec.summary = "Constant-time, rotation-aware webhook verification, and a receiver for Rack"
  spec.authors = ["The Waxmark authors"]
  spec.license = "MIT"
  spec.metadata["rubygems_mfa_required"] = "true"
  spec.required_ruby_version = ">= 3.1"
  # The library is for one CPU and system, but for any release of macOS.
  spec.platform = Gem::Platform.local.to_s.sub(/darwin-\d+/, "darwin")
  spec.files = Dir["LICENSE", "{ext,lib,sig}/**/*.*", base: __dir__]
  spec.extensions = ["ext/waxmark/extconf.rb"]
end
