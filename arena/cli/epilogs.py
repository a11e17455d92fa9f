"""The reference that ends some commands' help: keys, columns, routes and outcomes.

Click leaves a paragraph's lines as they are if it starts with a backspace, so those fit 76 columns.
"""

SUBMIT = """\b
Which file runs:
  The one that has a main program and answers `hello`. Tests, examples and
  training scripts come last. If several are left, one in the top folder
  is preferred. Then their names decide, in this order:
    1. bot, main   2. index, __main__   3. MyBot   4. agent, player
  If it is still unclear, set `run` in bot.toml.

\b
Start scripts:
  A run.sh, a start.sh, a script named in `run` or a Makefile's target
  `run` is replaced by the one command that it starts. It may also change
  folder, set variables and compile. Lines that activate an environment,
  install packages or echo are skipped.

\b
Left out of the copy:
  Names that start with a dot, __MACOSX, __pycache__, Thumbs.db,
  desktop.ini, virtual environments, build caches, Trick Arena's homes,
  and a node_modules that has links or is too large. Other links are
  refused. If everything is inside one folder, that folder is the bot.

If the build or the packages fail, the bot is tried without them, and enters with a warning if it
can play. A version is always built and started in the way that first passed its check.
"""

COMPARE = """Each board is played twice, with A and B swapped. The difference is A's result minus
B's, averaged over the boards. By score it runs from -2 to +2 in a team game, although the interval
can be wider after very few boards. By points, it counts only the deals that both tables played, and
a fault counts as a heavy loss.

The rows by role and by contract each add up to `all`. A bot that declares more often gains under
`declaring` and loses under `defending`, so read each row with its counts of deals. Those intervals
count deals instead of boards, and do not allow for stopping early, so trust the verdict over them.

You can replay the first 100 matches, and every board that is listed. The exit status is 0
whatever the verdict.

\b
JSON keys:
  a, b, game, by, seed, margin, boards    what was played
  options                  the house rules, if there are any
  verdict                  a, b, even or undecided
  difference, interval     per board, with its 95% interval
  faults, ms_per_move, slowest_ms    for each bot
  per_deal, by_role, by_contract     the difference per deal, with its
                           interval and each bot's count of deals
  costliest                the boards that cost the trailing bot most. Each
                           has bot, id, seat, cost, deal, deal_cost, fault
                           and parting, where the bots first differed: its
                           move, phase, hand, trick, choices and tables
"""

REVIEW = """Each phase is split in several ways, and each split adds up to the phase. `declaring`
includes the declarer's partner. `place` is the seat's place in the trick, and `disagreed` counts
the decisions at which the reference chose otherwise. Choosing several cards at once, as in an
exchange, is one decision. A review needs 10 different deals, and reads a board only up to its first
fault.

\b
JSON keys:
  bot, version, game, reference, boards, deals    what was reviewed
  phases     a loss for each phase: lost, interval, decisions, differing.
             Its by_mistake, by_role, by_place and by_contract have a loss
             for each part
  total      the loss of all phases
  costliest  a list of decisions. Each has id, seat, deal, move, phase,
             hand, moves, trick, contract, chosen, better, cost, interval
             and replay. all_chosen and all_better list every card of a
             choice of several
"""

RANKINGS = """\b
JSON keys:
  tournament, rate_by      its name, and score or points
  games, overall           the rows for each game, and overall, best first
  not_separated            for each game and overall: pairs of neighbouring
                           bots, with more_rounds or null
  unranked                 each bot, with its owner and the reason
  move_times               mean_seconds and slowest_seconds, by game and bot
  sandbox                  off if it was off in any match, or otherwise on
  secret_hash, secret      the secret is null until the tournament is closed
  matches_played, matches_scheduled, computed_at
                           how far it had got, and when

\b
Only where they apply:
  head_to_head   won, drawn and lost, by game, bot and opponent
  disqualified   each bot, with its owner, the reason and the time
  undecided      for each bot, the baselines that it may or may not beat
  settle         whether it is settled, the margin, and the places. Each has
                 its bot, and those below that are even with it or open
  bracket        a knockout's seeds, stages with their ties, and third_place

\b
A row:
  rank, rank_range, group, bot, owner, baseline, beats, provisional
  rating, rating_interval, mu, sigma    mu is the same as rating
  boards, won, drawn, lost, faults
  mean_score, interval, small_sample    the interval is the mean score's

CSV has all the rows in one sheet, with a column `game`. The pairs become best_rank, worst_rank,
interval_low, interval_high, rating_interval_low and rating_interval_high. Each row also has
not_separated_from, more_rounds, sandbox, secret_hash and unranked, and with --head-to-head a column
`vs NAME` for each bot.
"""

EXPLAIN = """\b
JSON keys:
  tournament, game    the game may be `overall`
  above, below        the two rows, as in `arena rankings --help`
  gap, could_be_luck  the difference in rating, and whether it is in doubt
  direct              by game: won, drawn and lost, for the upper bot
  common_opponents    each bot and rank, and the two shares of wins
  faults              by bot: boards with a fault, its share of wins, and
                      its share_without those boards
  sentences           the lines that are printed, by subject, such as lead,
                      opponents and luck
"""

AUDIT = """Here, alone means that the bot is asked for its moves again, with no other bot running.
If it chooses a different move, the audit overrules it and plays the recorded one.

A full audit of a bot checks 4 tables in each game. If its choices vary, it also covers
about 400 deals or 30 s of the bot's thinking, and more if the bot begins to look suspect. The exit
status is 0 whatever the verdicts.

\b
Reasons for `suspect`:
  gains         It chose clearly better in the tournament than alone.
  differs       Alone, it always makes the same choices. Yet in five or
                more seats, it made other choices in the tournament.
  faults        It keeps having faults alone.

\b
Reasons for `unauditable`:
  fails         It does not start, or has faults after it is overruled.
  upset         It plays worse after it is overruled, so a fair comparison
                is not possible.
  better alone  It plays clearly better alone, which can hide a gain.

\b
Findings between two bots:
  alike   they have different owners, and chose the same card 95% of the
          time in at least 100 shared positions
  thrown  one's share of wins against the other is at least 20 percentage
          points below what the ratings predict

\b
JSON keys: tournament, bots, alike and thrown.
  a bot       bot, version, verdict, reason, finished, tables, decisions,
              examples and games. gain and gain_interval are for its most
              suspect game. It also has the keys of its first example
  its games   verdict, deals, gain, gain_interval, lead, next_bot
  an example  board, seat, deal, move, recorded, chosen or fault, points
  alike       game, bots, and how many cards were the same of those compared
  thrown      game, bots (the loser first), boards, share, predicted
"""

VERIFY = """\b
It checks that:
  - every match in the header is there, with all of its tables and boards
  - the matches are those that the tournament's format calls for
  - each match's tables had the same cards, and fair seatings
  - the recorded choices give the recorded moves, points and scores
  - with --secret: the secret fits its hash, and gives every deal
  - with --plan: no round, game or bot was cut, and no setting changed

It names the first line that is wrong, and exits with 1. Each game must be installed, with the
version of its rules that was played.
"""

IMPORT = """A hand-in is what one student or team submitted to the course system.

\b
The roster's columns, and other headings that are read as them:
  name        Student, Full name; or first and last, from First name and
              Surname or Last name
  id          canvas_user_id, ID number, Student ID, SID, OrgDefinedId
  identifier  SIS User ID, Moodle's participant, GitHub Classroom's own
  login       Username, SIS Login ID, login_id, github_username
  email       Email address. The part before the @ is a login too
  team        Team name
  groups      Group, group_name
Moodle's German and French headings work too. Placeholders such as
"Default group", "n/a" and "solo" are not teams.

\b
What happens to a hand-in:
  - Of several attempts, the last that contains a program counts.
  - Reports, PDFs, pictures and the course system's own files are left out.
  - The number that Canvas adds to a file that is sent again is removed.
  - A student's name is removed from a file's name, unless the code needs it.
  - If it fits two teams, or may be a stranger's, nobody gets it. Rename it.
  - If two members hand in different files with no dates, the team fails
    until you remove one from the download.
  - A late one is entered, and marked as late if it comes from Canvas.

\b
Outcomes:
  entered     it passed its check, and replaces any earlier version
  unchanged   these files have already passed
  superseded  the team has sent a later version, which stays
  withdrawn   these files were withdrawn, and the bot stays withdrawn
  failed      any earlier version stays, and the next import tries again
  unclear     a hand-in may be the team's, but that is not certain
  nothing handed in    the download has nothing; an upload still counts

It exits with 1 if any hand-in failed or matched nobody.
"""

GRADES = """\b
Columns of the formats teams and students:
  owner, bot, status     the team, its best bot, and a status from below
  mark, reason           the mark, and how it came about
  rank, range, group     as in the overall rankings, which include baselines
  rating, rank_GAME      its overall rating, and its rank in each game
  baselines_beaten       those that it clearly beats
  faults                 the boards on which it had a fault
  version, uploaded_at   the version that counts, and its arrival in UTC
  identical_to           see `arena sources --help`
  note                   anything to check, including the audit's findings
  names, ids, logins, emails, identifiers    the students, with --roster
The format students starts with name, id, login, email, identifier and team.

\b
Statuses:
  ranked, provisional       it has a rank, perhaps from only a few boards
  unranked                  it plays only some games, or has played no board
  disqualified, withdrawn   the organiser took it out
  entered after the freeze  its first version came too late
  not in this tournament    the file leaves it out, or it came after the run
  baseline                  the owner's only bot is a baseline
  upload not yet checked    it is queued, or the host failed to check it
  refused                   it did not pass its check
  hand-in unclear           the import could not tell whose it was
  nothing handed in

The mark is empty while a hand-in is unclear or unchecked. A bot that passed its check but did not
play gets `entered`. One that plays only some games gets the mark for the baselines that it beats in
all of those, and no bonus.

The sheets are comma-separated UTF-8, and all but Canvas's start with a byte-order mark. A cell that
a spreadsheet would take for a formula starts with an apostrophe. If Excel expects semicolons, use
Data > From Text/CSV. Import the canvas and moodle sheets as they are, without saving them from a
spreadsheet.
"""

SOURCES = """\b
Flags, which `bots` and `grades` also show:
  same version  every file is the same as in another owner's entry
  same source   they differ only in bot.toml, a README, file names, empty or
                repeated files, line endings, or space at a file's ends
An unchanged starter or bundled bot is flagged as such.
"""

SERVE = """\b
Public routes, which `arena report` also writes as files:
  index.html, rankings.json   the leaderboard
  start.html, starters/       how to write a bot, the starters and wheels
  rules/GAME.html             a game's rules
  bots/NAME.html              a bot's results, and its rank over time
  head-to-head/GAME.html      how often each bot beat each other
  explain/A/B.html            why one bot is above another
  bracket.html                a knockout, one tie at a time
  boards.html                 a search by game, bot, against, fault or id
  boards/ID.html              a replay. Add #deal=2&move=5, #fault=SEAT, or
                              #move=57 for a step of the whole board. After
                              that you can add &seat=1 or &play
A published tournament has the same routes, and its logs, below t/NAME/.

\b
Routes that need a token:
  GET upload                        the owner's bots, versions and reports
  POST upload                       fields: file, name, note
  POST trials                       those fields, and against and game
  GET trials/N, trials/N/logs       a trial's verdict, and its logs
  POST trials/N/enter               upload that trial's files
  GET versions/BOT/VERSION.zip      a version's files
  POST versions/BOT/VERSION/enter   upload that version again
  POST versions/BOT/VERSION/note    field: note
  GET logs/BOT                      add ?version=VERSION or ?faults=1
  GET boards/ID.seatS.json          the file for `arena debug`
A browser uses sign-in and sign-out instead of sending the token each time.

\b
Statuses, for scripts:
  202 queued                 404 no such version or trial
  400 a bad file or field    409 the trial's files cannot be entered
  401 no valid token         413 too large
  403 not allowed, as after  429 too often
      the deadline           503 the queue is full, or takes no uploads
"""

PRUNE = """\b
What is removed:
  - old stderr, and that of versions which have been replaced
  - old lines of arena.log, and the lines that were sent in failed checks
  - old trials, and the reports of old refused or replaced uploads
  - old snapshots and packages of bots that were never entered
  - builds that no tournament's entry and no bot's latest version uses

The database's file shrinks only if no server or tournament is running, and the disk has twice its
size free. Without a terminal or --yes, nothing is removed.
"""
