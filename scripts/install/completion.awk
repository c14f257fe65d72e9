# Reads the man page, and then copies the completion script with @WORDS@ filled in
# from the page's synopses.

function row(command, word, choices) { words = words command ":" word ":" choices "\n" }

NR == FNR { gsub(/\\-/, "-"); gsub(/\\:|"/, ""); gsub(/ \| /, " ") }
NR == FNR && $1 == ".SY" {
    command = $3 (NF > 3 ? " " $4 : "")
    row("", $3)
    if (NF > 3) row($3, $4)
}
NR == FNR && $1 == ".YS" { command = "" }
NR == FNR && command && $1 == ".RB" { for (i = 2; i <= NF; i++) row(command, $i) }
NR == FNR && command && $2 ~ /^--[a-z]/ { row(command, $2, $3 ~ /\|/ ? $3 : "") }

NR != FNR { sub(/@WORDS@/, words); print }
