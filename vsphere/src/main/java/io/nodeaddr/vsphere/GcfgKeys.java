package io.nodeaddr.vsphere;

import io.nodeaddr.core.config.Section;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.util.List;
import java.util.Optional;

record GcfgKeys(Section section) implements Keys {
    @Override
    public Optional<Setting<String>> text(String key) {
        Optional<Setting<String>> header = Optional.of(section.subsection())
                .filter(name -> key.equals("server") && !name.isEmpty())
                .map(name -> new Setting<>(name, origin()));
        return section.string(key).or(() -> header);
    }

    @Override
    public Optional<Setting<String>> secret(String key) {
        return section.secret(key);
    }

    @Override
    public Optional<Setting<Boolean>> flag(String key) {
        return section.bool(key);
    }

    @Override
    public List<Setting<String>> items(String key) {
        return Keys.split(text(key), ',');
    }

    @Override
    public void ignore(String... keys) {
        section.ignore(keys);
    }

    @Override
    public String spelling(String key) {
        return key;
    }

    @Override
    public Origin origin() {
        return section.origin();
    }
}
