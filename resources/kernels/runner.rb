# The Ruby kernel. docs/eval.md describes the protocol that it speaks.

# With the project on the path, its json.rb would stand in for the standard library's.
$LOAD_PATH.reject! { |entry| [Dir.pwd, File.join(Dir.pwd, "lib")].include?(File.expand_path(entry)) }
require "json"
require "pp"

module Belay
  MAX_ROWS = 1000
  LINE_WIDTH = 120
  KINDS = %w[json markdown table image].freeze

  class Channel
    def initialize
      @requests, @messages, @output = [[3, "rb"], [4, "wb"], [5, "wb"]].map do |descriptor, mode|
        IO.new(descriptor, mode).tap do |io|
          io.close_on_exec = true
          io.sync = true
        end
      end
      @mark = @requests.gets("\n").chomp
      @count = 0
      @lock = Mutex.new
      @pid = Process.pid
      @fflush = native_flush
    end

    def next_cell
      @requests.gets("\n")&.unpack1("m")&.force_encoding("UTF-8")
    end

    def forked?
      Process.pid != @pid
    end

    def post(**message)
      return puts(message.fetch(:text, "[A forked process cannot display a #{message[:type]}]")) if forked?

      body = JSON.generate(message)
      @fflush&.call(nil)
      @lock.synchronize do
        number = format("%010d", @count += 1)
        @messages.write("\n#{number}#{body}\n")
        @output.write(@mark + number)
      end
    end

    private

    # What an extension prints with printf waits in C's buffer, which Ruby itself never flushes.
    def native_flush
      verbose, $VERBOSE = $VERBOSE, nil
      require "fiddle"
      Fiddle::Function.new(Fiddle::Handle::DEFAULT["fflush"], [Fiddle::TYPE_VOIDP], Fiddle::TYPE_INT)
    rescue LoadError, StandardError
      nil
    ensure
      $VERBOSE = verbose
    end
  end

  CHANNEL = Channel.new

  class << self
    def show(value, kind)
      case (kind || kind_of(value))&.to_s
      when "image" then CHANNEL.post(type: "image", data: [image_bytes(value)].pack("m0"))
      when "table" then CHANNEL.post(type: "table", **table_of(value.to_a))
      when "json" then show_text("json", JSON.pretty_generate(value, allow_nan: true))
      when "markdown" then show_text("markdown", value)
      when nil then puts(value.is_a?(String) ? value : describe(value))
      else raise ArgumentError, "display cannot show #{kind.inspect}. It knows: #{KINDS.join(", ")}"
      end
      nil
    end

    def serve(scope)
      CHANNEL.post(type: "done", failed: false)
      (1..).each do |number|
        trap("INT") { raise Interrupt, "" if @running }
        source = CHANNEL.next_cell or break
        succeeded = run(source, "<cell #{number}>", scope)
        exit!(succeeded) if CHANNEL.forked?
        CHANNEL.post(type: "done", failed: !succeeded)
      end
    end

    private

    def run(source, name, scope)
      begin
        @running = true
        value = scope.eval(source, name, 1)
        show_text("value", describe(value)) unless nil.equal?(value)
      ensure
        @running = false
      end
      true
    rescue Exception => e
      return true if e.is_a?(SystemExit) && e.success?

      show_text("error", report(e))
      false
    end

    def report(error)
      frames = (error.backtrace || []).reject { |frame| frame.start_with?(__FILE__) }
      frames = frames.first(20) + ["… #{frames.size - 30} more"] + frames.last(10) if frames.size > 40
      lines = ["#{error.class}: #{text(error.message)}".delete_suffix(": "), *frames.map { |frame| "  from #{text(frame)}" }]
      lines << "Caused by #{report(error.cause)}" if error.cause
      lines.join("\n")
    end

    def describe(value)
      PP.pp(value, +"", LINE_WIDTH).chomp
    end

    def show_text(type, value)
      CHANNEL.post(type: type, text: text(value))
    end

    def text(value)
      string = value.to_s
      string = string.dup.force_encoding("UTF-8") if string.encoding == Encoding::BINARY
      string.encode("UTF-8", invalid: :replace, undef: :replace)
    end

    def kind_of(value)
      return "image" if binary?(value)

      "json" if value.is_a?(Hash) || value.is_a?(Array)
    end

    def binary?(value)
      value.is_a?(String) && value.encoding == Encoding::BINARY && value.include?("\0")
    end

    def image_bytes(value)
      value.is_a?(String) && value.b.include?("\0") ? value : File.binread(value)
    end

    def table_of(items)
      if items.all?(Hash)
        columns = items.first(MAX_ROWS).flat_map(&:keys).uniq
        rows = items.first(MAX_ROWS).map { |item| item.values_at(*columns) }
      else
        columns, *items = items
        rows = items.first(MAX_ROWS)
      end
      texts = ->(row) { Array(row).map { |cell| text(cell) } }
      { columns: texts.call(columns), rows: rows.map(&texts), total: items.size }
    end
  end
end

# Shows a value as :json, :markdown, :table or :image (bytes or a path). Given a port or nothing, it is Ruby's own.
def display(value = $stdout, kind = nil)
  value.is_a?(IO) || value.respond_to?(:putc) ? super(value) : Belay.show(value, kind)
end
Object.send(:public, :display)

Encoding.default_external = Encoding::UTF_8 if Encoding.default_external == Encoding::US_ASCII
$stdout.sync = true
$LOAD_PATH.unshift(File.join(Dir.pwd, "lib"))
$LOAD_PATH.push(Dir.pwd)
Belay.serve(TOPLEVEL_BINDING.dup)
