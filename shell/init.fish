# The same search as in functions.sh. A name between two pairs of underscores is filled in by clawd_wrap.shells.
function clawd_is_test
    test (string length -- "$argv[1]") -lt 256; or return 1
    set -l program (string replace -ra -- '^.*/|[@=][^/]*$' '' "$argv[1]" | string trim -r -c 0123456789.-)
    set -l starts ''
    set -l roams ''
    set -l loose ''
    set -e argv[1]
    switch "$program"
        #__KINDS__
        case '*'
            return 1
    end
    while set -q argv[1]
        set -l word $argv[1]
        set -l verb ''
        set -e argv[1]
        switch "$program"
            #__WORDS__
        end
        if test -n "$starts"; and clawd_is_test (string replace -r -- '^-m' '' $word | string collect) $argv
            return 0
        end
        switch "$verb:$loose:$word"
            case 'open:*'
                set starts 1
                set loose ''
            case 'skip:*' '::-*=*' ':1:-*=*'
                set loose ''
            case 'wild:*' '::-*' ':1:-*'
                set loose 1
            case ':1:*' '::*=*' '::'{0,1,2,3,4,5,6,7,8,9,+}'*'
                set loose ''
            case '*'
                test -n "$roams"; or return 1
                set starts ''
        end
    end
    return 1
end

# A command that is given other folders for its files must not find ours in them.
set -g clawd_folders "$XDG_STATE_HOME:$XDG_CACHE_HOME"
function clawd_is_at_home
    test -n "$CLAWD_HOME"; and return
    test "$(path resolve -- "$HOME")" = __HOME__; and test "$XDG_STATE_HOME:$XDG_CACHE_HOME" = "$clawd_folders"
end

# An upgrade can leave a Python that is there but cannot start. Through env, fish itself says nothing of that.
function clawd_wraps
    contains -- "$CLAWD_DISABLE" '' 0; and test -x __PYTHON__; and test -f __SCRIPT__
    and command -q -- $argv[1]; and clawd_is_test $argv; and clawd_is_at_home
    or return
    set -l trial -V
    test -f __LIBRARY__; or set trial -I -S -c ''
    /usr/bin/env __PYTHON__ $trial </dev/null &>/dev/null
end

function clawd_run
    __CLAWD__ run -- $argv
end

function clawd_define
    for name in $argv
        command -q -- $name; and not functions -q -- $name; and not contains -- $name $clawd_spared; or continue
        function $name --inherit-variable name --description 'Sends test runs through clawd'
            set -l argv $name $argv
            set -el name
            if clawd_wraps $argv
                clawd_run $argv
            else
                command $argv
            end
        end
    end
    return 0
end

# Only programs that are installed get a function, so that `type -q` still tells which are.
function clawd_scan --on-variable PATH
    set -l all __NAMES__
    # The Windows folders of WSL are slow to search.
    set -l folders (string match -rv '^/mnt/./|/sbin$' -- $PATH | path resolve | path filter -d | path sort -u)
    set -l times
    string match -q '3.5.*' $version; or set times (path mtime -- __SAVED__ $folders)
    set -l found
    set -l unlisted
    for folder in $folders
        switch $folder
            #__LISTED__
            case '*'
                false
        end
        or set -a unlisted $folder
        set -e times[2]
    end
    clawd_define $found
    set -q unlisted[1]; and clawd_define (path filter -- $unlisted/$all | path basename)
    return 0
end

function _clawd_prompt --on-event fish_prompt
    set -g clawd_folders "$XDG_STATE_HOME:$XDG_CACHE_HOME"
    set -l late __LATECOMERS__
    clawd_define (path filter -fx -- $PATH[1]/$late | path basename)
end

# The lines that start a job or ask for a `type`: of this text, and of the user's own functions that it calls.
function _clawd_delicate_lines --argument-names depth text
    string split \n -- $text | string match -er -- '(?<![&>|])&(?![&>|])|(?:^|[;(]|\b(?:if|and|or|not) )\s*type '
    test $depth -gt 0; or return 0
    for name in (string match -ra -- '\w[\w.+-]*' $text | path sort -u)
        functions -q -- $name; and not string match -q -- "$__fish_data_dir/*" (functions -D -- $name); or continue
        set -l body "$(functions -- $name)"
        string match -q '*clawd_wraps*' -- $body; or _clawd_delicate_lines (math $depth - 1) $body
    end
end

# fish cannot run a function in the background, so ours step aside for a line with `&`.
function _clawd_preexec --on-event fish_preexec
    set -l lines (_clawd_delicate_lines 2 "$argv")
    set -q lines[1]; or return 0
    for name in (string match -ra -- '[\w.+-]+' $lines)
        functions -- $name | string match -qr '^\s*if clawd_wraps '; and functions -e -- $name
    end
    function _clawd_postexec --on-event fish_postexec
        functions -e _clawd_postexec
        clawd_scan
    end
end

# A script has no such event, and config.fish is read for every script. So the words of its jobs get no function.
function _clawd_words_of_jobs
    set -l words
    if test -r /proc/$fish_pid/cmdline
        set words (string split0 </proc/$fish_pid/cmdline)
    else if command -q ps
        set words (command ps -ww -o args= -p $fish_pid)
        set -a words (string split ' ' -- $words[1])[2..]
    end
    set -l script (path filter -fr -- $words[2..] /)[1]
    set -l text
    test -n "$script"; and read -zn 200000 text <$script
    string replace -a \\\n ' ' -- $words $text | string split ';' | string split \n |
        string match -er -- '(?<![&>|])&(?![&>|])|\btype +(?:-p|--path)' | string match -ra -- '[\w.+-]+'
end
set -g clawd_spared
status is-interactive; or set clawd_spared (_clawd_words_of_jobs)

function _clawd_complete
    set -lx COMP_WORDS (commandline -cp)
    set -lx COMP_CWORD "$(commandline -t)"
    _CLAWD_COMPLETE=fish_complete __CLAWD__ 2>/dev/null | string replace -rf '^plain,' ''
end

complete -e -c clawd
complete -c clawd -n __fish_use_subcommand -f
complete -c clawd -n '__fish_seen_subcommand_from why blame last history rematch; and not __fish_seen_subcommand_from run' -f
complete -c clawd -a '(_clawd_complete)'
clawd_scan
