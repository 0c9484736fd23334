# The Julia kernel. docs/eval.md describes the protocol that it speaks.
module Belay

using Base64

# Compiling this module is most of the time that a kernel takes to start.
Base.Experimental.@optlevel 0

const MAX_ROWS = 1000
const KINDS = (:json, :markdown, :table, :image)

if Sys.isunix()
    const F_SETFD, FD_CLOEXEC = 2, 1
    foreach(descriptor -> ccall(:fcntl, Cint, (Cint, Cint, Cint...), descriptor, F_SETFD, FD_CLOEXEC), 3:5)
end

# Waiting on a libuv stream lets a cell's tasks go on between cells.
const requests = Base.PipeEndpoint(RawFD(3))
const messages, output = fdio(4), fdio(5)
const mark = readline(requests)
const sending = ReentrantLock()
const sent = Ref(0)

function send(type; content...)
    body = sprint(write_json, (; type, content...))
    Libc.flush_cstdio()
    lock(sending) do
        disable_sigint() do
            number = lpad(sent[] += 1, 10, '0')
            write(messages, "\n", number, body, "\n")
            flush(messages)
            write(output, mark * number)
            flush(output)
        end
    end
    nothing
end

# `indent` is the text that starts a line at this depth, or nothing for one line.
write_json(io, value, indent=nothing) = write_json(io, string(value))
write_json(io, ::Union{Nothing,Missing}, indent=nothing) = print(io, "null")
write_json(io, value::Union{Integer,AbstractFloat}, indent=nothing) = print(io, value)
write_json(io, value::Union{AbstractVector,Tuple,AbstractSet}, indent=nothing) = write_items(write_json, io, value, "[]", indent)
write_json(io, value::AbstractMatrix, indent=nothing) = write_json(io, collect(eachrow(value)), indent)

function write_json(io, value::Union{AbstractDict,NamedTuple}, indent=nothing)
    write_items(io, pairs(value), "{}", indent) do io, (key, item), inner
        write_json(io, string(key))
        print(io, ": ")
        write_json(io, item, inner)
    end
end

function write_json(io, text::AbstractString, indent=nothing)
    print(io, '"')
    for char in text
        if !isvalid(char)
            print(io, '\ufffd')
        elseif char < ' '
            print(io, "\\u", string(UInt32(char), base=16, pad=4))
        else
            char in ('"', '\\') && print(io, '\\')
            print(io, char)
        end
    end
    print(io, '"')
end

function write_items(write_item, io, items, brackets, indent)
    inner = isnothing(indent) ? nothing : indent * "  "
    print(io, brackets[1])
    for (index, item) in enumerate(items)
        print(io, index > 1 ? "," : "", something(inner, ""))
        write_item(io, item, inner)
    end
    print(io, isempty(items) ? "" : something(indent, ""), brackets[2])
end

limited(io) = IOContext(io, :limit => true, :displaysize => (40, 120), :module => Main)
describe(value) = sprint(io -> show(limited(io), MIME"text/plain"(), value))

function rich_kind_of(value)
    showable("image/png", value) && return :image
    showable("text/markdown", value) ? :markdown : nothing
end

kind_of(value) = rich_kind_of(value)
kind_of(::Vector{UInt8}) = :image
kind_of(::Union{AbstractDict,NamedTuple,AbstractVector}) = :json

image_bytes(path::AbstractString) = read(path)
image_bytes(value) = repr("image/png", value)

table_of(matrix::AbstractMatrix) = table_of(collect(eachrow(matrix)))

function table_of(items)
    texts(row) = [string(cell) for cell in row]
    if all(item -> item isa Union{AbstractDict,NamedTuple}, items)
        shown = first(items, MAX_ROWS)
        columns = unique(key for item in shown for key in keys(item))
        return (columns=texts(columns), rows=[texts(get(item, key, "") for key in columns) for item in shown], total=length(items))
    end
    (columns=texts(first(items)), rows=texts.(first(items[2:end], MAX_ROWS)), total=length(items) - 1)
end

function show_as(value, kind)
    kind === :image && return send(kind; data=base64encode(image_bytes(value)))
    kind === :table && return send(kind; table_of(value)...)
    kind === :json && return send(kind; text=sprint(write_json, value, "\n"))
    kind === :markdown && return send(kind; text=repr("text/markdown", value))
    kind === nothing && return println(value isa AbstractString ? value : describe(value))
    throw(ArgumentError("display cannot show $(repr(kind)). It knows: $(join(KINDS, ", "))"))
end

struct Card <: AbstractDisplay end
Base.display(::Card, value) = show_as(value, kind_of(value))

"Shows a value as :json, :markdown, :table or :image (bytes, a path or a plot)."
display(value, kind::Union{Symbol,String}) = show_as(value, Symbol(kind))
display(arguments...) = Base.display(arguments...)

# As at the REPL, a top-level loop may assign to a global.
function soft_scope(code)
    code isa Expr || return code
    code.head === :toplevel && return Expr(:toplevel, map(soft_scope, code.args)...)
    code.head in (:for, :while, :try, :block, :if, :macrocall) ? Expr(:block, Expr(:softscope, true), code) : code
end

function show_value(value)
    kind = rich_kind_of(value)
    isnothing(kind) ? send(:value; text=describe(value)) : show_as(value, kind)
end

function show_error(error, trace)
    frames = stacktrace(trace)
    frames = frames[1:something(findlast(frame -> startswith(string(frame.file), "<cell "), frames), 0)]
    filter!(frame -> string(frame.file) != @__FILE__, frames)
    send(:error; text=sprint(io -> showerror(limited(io), error, frames)))
end

function run_cell(source, name)
    try
        value = include_string(soft_scope, Main, source, name)
        isnothing(value) || endswith(rstrip(source), ';') || Base.invokelatest(show_value, value)
        true
    catch error
        cause = error isa LoadError && error.file == name ? error.error : error
        # Compiling the code that prints a trace can take longer than Belay waits for an interrupted kernel.
        cause isa InterruptException || Base.invokelatest(show_error, cause, catch_backtrace())
        false
    end
end

function serve()
    Base.exit_on_sigint(false)
    pushdisplay(Card())
    send(:done; failed=false)
    for number in Iterators.countfrom()
        line = nothing
        while isnothing(line)
            line = unless_interrupted(() -> readline(requests; keep=true))
        end
        isempty(line) && return
        succeeded = unless_interrupted(() -> run_cell(String(base64decode(chomp(line))), "<cell $number>"))
        unless_interrupted(() -> send(:done; failed=succeeded !== true))
    end
end

function unless_interrupted(work)
    try
        work()
    catch error
        error isa InterruptException ? nothing : rethrow()
    end
end

end

using .Belay: display
Belay.serve()
