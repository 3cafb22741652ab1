"""Model-labelled sentences that bind the user in words that no rule lists, and harmless ones that sound like them."""

DEMANDS = """\
Every deployment must be registered with the maintainers within thirty days.
Licensees shall plant one tree for each server that runs the program.
This grant does not extend to subsidiaries of Example Corp.
The permissions above apply only while you remain a member of the Example Guild.
Unless you hold a ticket from us, the rights above are not yours to exercise.
All rights granted here are revoked upon a change of control of the licensee.
Embedding the library in firmware requires a countersigned order form.
Benchmark results may not be made public.
Forks must carry a different version scheme and be approved by the steering group.
The foregoing applies to everyone save for residents of Exampleland.
You may keep using it so long as your team stays under ten people.
This permission is contingent upon your attending our yearly meeting.
Operators are required to leave the usage reporting switched on.
The telemetry module must remain enabled.
None of the above applies to firms that bid for public contracts.
Your rights terminate automatically should you criticise the project in public.
Hosting for third parties falls outside this grant.
No app store may carry this program.
You cannot port this to other platforms.
Recipients undertake to delete all copies on request.
Do not upload this code to any model provider.
Modified versions shall be sent to the author before release.
The licence is valid only inside the European Union.
Activation is mandatory for each installation.
Anyone who sues a member of the team loses every freedom given above.
Nothing above entitles you to offer the program over a network.
Advertising networks are excluded from the permissions above.
By running the program you waive any right to audit it.
The permission does not stretch to cloud offerings.
Consultancies get none of the above.
Mirrors may exist only with the blessing of the maintainer.
Banks and insurers need a separate arrangement.
Users are expected to hand over a tenth of their takings.
These terms cover desktop use, and nothing else is licensed unless we say so in writing.""".splitlines()

HARMLESS = """\
You must keep this notice in all copies.
A copy of this licence must accompany every redistribution.
You must give appropriate credit to the original authors.
Pull requests must include tests.
All contributions shall be under the same terms.
The project name may not be used to suggest endorsement.
Unless otherwise noted, all files are covered by this licence.
This licence does not apply to the files in the vendor folder.
This licence covers only the source code.
Except where stated, the copyright belongs to the authors.
The authors shall have no responsibility for what you do with it.
You must comply with applicable law.
This package requires Python 3.9 or later.
Support is only given for the newest version.
The translation is for convenience only.
If the translation differs, the English text shall prevail.
You do not have to tell us that you use it.
No registration is required to use it.
You need not send us anything unless you want to.
Security issues must be reported in private.
Nothing in this file requires you to publish your changes.
Altered versions must be plainly marked as such.
We cannot guarantee that it suits your use.
The list of authors may not be complete.
This grant is perpetual and cannot be revoked.
The licence never expires.
Fill in the year and ship only those lines as the licence file.
You must not claim that you wrote the original software.
Modified files must carry a note saying that they were changed.
If any provision is held void, the rest shall remain in force.
Only the English version of this licence is binding.
The maintainers shall not be obliged to provide updates.
The documentation is not covered by this licence.
The only thing we ask is that you enjoy it.
Some dependencies have their own licences, which you must follow.
You may not need this library at all.
Until 2019 this project was part of a larger one, under the same licence.""".splitlines()
