# frozen_string_literal: true

module Waxmark
  # Turns arguments as Ruby has them into what the extension takes. An error names a class, never a value.
  module Arguments
    LARGEST = (2**62) - 1

    module_function

    def scheme(scheme)
      return text(scheme) if scheme.is_a?(String) || scheme.is_a?(Symbol)
      raise TypeError, "the scheme must be a name or a Hash, not #{scheme.class}" unless scheme.is_a?(Hash)

      require "json"
      JSON.generate(scheme)
    end

    def secrets(secrets)
      list = secrets.is_a?(Array) ? secrets : [secrets]
      list.map { |secret| secret.is_a?(Secret) ? secret.__send__(:to_native) : [secret_value(secret)] }
    end

    # ENV gives nil for an unset variable. The core words that mistake.
    def secret_value(value)
      return if value.nil?
      raise TypeError, "a secret must be a String or a Waxmark::Secret, not #{value.class}" unless value.is_a?(String)

      text(value)
    end

    # An encoding that extends ASCII is often only a label, which the locale put on bytes in UTF-8.
    def text(value, name = "the value")
      case value
      when String then value.encoding.ascii_compatible? ? value : value.encode(Encoding::UTF_8)
      when Symbol, Integer, *(URI::Generic if defined?(URI::Generic)) then value.to_s
      else raise TypeError, "#{name} must be a String, not #{value.class}"
      end
    end

    def time(time)
      return whole(time.to_i) if time.is_a?(Time)
      return whole(time) unless defined?(Date) && time.is_a?(Date)
      raise ConfigError, "a Date has no time zone: pass a Time or Unix seconds" unless time.is_a?(DateTime)

      # Rails 7.2 warns of each to_time.
      whole(time.strftime("%s").to_i)
    end

    # A number that cannot be is passed on as one that the core refuses in its own words.
    def whole(number, name = "a time")
      raise TypeError, "#{name} must be a number, not #{number.class}" unless number.is_a?(Numeric)

      number.finite? ? number.floor.clamp(-1, LARGEST) : -1
    end

    # The extension reads the members by position. Nil saves it the work.
    def context(now, url, method, query, certificate = nil)
      return unless now || url || method || query || certificate

      [now && time(now), optional(url, "url"), optional(method, "method"), optional(query, "query"),
       certificate && pem(certificate)]
    end

    def optional(value, name) = value && text(value, name)

    def pem(certificate) = certificate.respond_to?(:to_pem) ? certificate.to_pem : text(certificate, "certificate")

    def responding(name, object, *methods)
      return object if methods.all? { |method| object.respond_to?(method) }

      raise TypeError, "#{name} must respond to #{methods.join(", ")}"
    end

    def expected(expect)
      raise TypeError, "expect must be a Hash, not #{expect.class}" unless expect.is_a?(Hash)

      # The nil of an unset variable must not turn the check off. The core refuses an empty value.
      expect.transform_values do |allowed|
        values = [allowed].flatten
        (values.empty? ? [nil] : values).map { |value| text(value || "", "an expected value") }
      end
    end

    # Fills one of the shared messages, in one pass.
    def fill(message, **values) = message.gsub(/\{(\w+)\}/) { values.fetch(Regexp.last_match(1).to_sym) }

    def headers(headers)
      return headers if headers.is_a?(Hash) || headers.is_a?(Array)
      return headers.enum_for(:each_header).to_a if headers.respond_to?(:each_header)
      return headers.to_a if headers.is_a?(Enumerable)

      raise TypeError, "headers must be a Hash, a Rack env or a list of pairs, not #{headers.class}"
    end
  end
end
