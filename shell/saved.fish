# Opens the saved copy, which renews itself after a change of packages or settings.
begin
    set -l newer
    # fish 3.5 cannot read a file's time by itself.
    if string match -q '3.5.*' $version
        set newer (command find -H __SOURCES__ -prune -newer __SAVED__ 2>/dev/null)
    else
        set -l times (path mtime -- __SAVED__ __SOURCES__)
        for changed in $times
            test $changed -gt $times[1]; and set newer $changed
        end
    end
    if set -q newer[1]; and test -x __PYTHON__; and test -f __SCRIPT__; and /usr/bin/env __PYTHON__ -I -S -c '' &>/dev/null
        __CLAWD__ shell-init --save fish | source
        return
    end
end
