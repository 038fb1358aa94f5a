same 'the machine has no Node, npm, Puppet or Ruby' '' "$(type -p node nodejs npm puppet ruby)"
exits 0 dpkg -i bunraku.deb
same 'installing starts nothing' 'inactive inactive' "$(property ActiveState bunraku-server bunraku-agent)"
